#include <algorithm>

#include "analysis/run/estimate.hpp"
#include "catalog/constants.hpp"
#include "cli/inputs.hpp"
#include "cli/model_flags.hpp"
#include "cli/output.hpp"
#include "cli/workload_flags.hpp"
#include "report/estimate_report.hpp"
#include "resolve/defaults.hpp"
#include "text/choices.hpp"
#include "training/memory.hpp"

namespace gputco {
namespace {

constexpr Choices<Tenancy, 3> tenancies{"tenancy", {"dedicated", "shared", "mig"}};
constexpr double bytes_per_gb = 1e9;

/// NVLink and PCIe join the GPUs of one machine, and say nothing of what joins machines.
std::optional<Interconnect> interconnect_from(const Arguments& arguments) {
  const std::string word = folded(arguments.text("--interconnect"));
  if (arguments.has("--interconnect") && word != "nvlink" && word != "pcie")
    return arguments.read("--interconnect", [](const std::string& text) { return parse_interconnect(text); });
  return arguments.has("--network-gbps") ? std::optional(Interconnect::ethernet) : std::nullopt;
}

/// From --gpu-hours, or from --hours on so many GPUs.
std::optional<double> gpu_hours_from(const Arguments& arguments, const EstimateQuestion& question) {
  const std::optional<double> hours = arguments.read(
      "--hours", [](const std::string& text) { return parse_hours(plain_number(text) ? text + "h" : text); });
  if (!hours) return number_like(arguments, "--gpu-hours", "workload.jobs[].gpu_hours");
  if (arguments.has("--gpu-hours"))
    throw InputError({}, "--hours and --gpu-hours say the same thing", "keep one");
  if (!question.gpus)
    throw InputError(arguments.position("--hours"), "nothing says how many GPUs work for those hours",
                     "add --gpus");
  return *hours * *question.gpus;
}

void read_tenancy(const Arguments& arguments, EstimateQuestion& question) {
  question.tenancy =
      arguments.read("--tenancy", [](const std::string& text) { return tenancies.parse(text); });
  if (question.gpu != nullptr && question.gpu->is_mig_instance) {
    if (question.tenancy.value_or(Tenancy::mig) != Tenancy::mig)
      throw InputError(arguments.position("--tenancy"), "--mig gives the tenancy already",
                       "remove --tenancy");
    question.tenancy = Tenancy::mig;
    if (!arguments.has("--price-per-gpu-hour"))
      warn(question.warnings, "mig_price",
           "The instance pays its share of a whole GPU's rent, which holds only if other work pays for the "
           "rest. Give a provider's own price with --price-per-gpu-hour.");
  } else if (question.tenancy == Tenancy::mig) {
    warn(question.warnings, "whole_gpu_in_mig",
         "This is a whole GPU in MIG mode. For one instance, with its own memory and price, add --gpu and "
         "--mig, as in --mig 3g.40gb.");
  }
}

std::optional<Measurement> measurement_from(const Arguments& arguments, const EstimateQuestion& question) {
  const Measurement measured{
      question.gpu,
      question.gpus,
      question.interconnect.value_or(Interconnect::infiniband),
      question.tenancy.value_or(Tenancy::dedicated),
      number_like(arguments, "--tokens-per-second-per-gpu", "workload.jobs[].tokens_per_second_per_gpu"),
      number_like(arguments, "--mfu", "workload.jobs[].mfu"),
      gpu_hours_from(arguments, question),
      question.network_gbps};
  const auto given =
      std::ranges::count_if(std::array{measured.tokens_per_second_per_gpu, measured.mfu, measured.gpu_hours},
                            [](const std::optional<double>& one) { return one.has_value(); });
  if (given > 1)
    throw InputError({}, "--tokens-per-second-per-gpu, --mfu and the hours say the same thing", "keep one");
  if (measured.gpu_hours && arguments.has("--epochs"))
    throw InputError(arguments.position("--epochs"), "the hours are those of a whole run", "remove --epochs");
  if (given == 1 && question.gpu == nullptr)
    throw InputError({}, "a measurement needs the GPU that it was made on",
                     "add --gpu with one name, such as --gpu h100");
  return given == 1 ? std::optional(measured) : std::nullopt;
}

Job job_from(const Arguments& arguments, const EstimateQuestion& question, const Catalog& catalog,
             Files& files) {
  Job job{model_from(arguments, files), recipe_from(arguments, catalog),
          number_like(arguments, "--tokens", "workload.jobs[].tokens").value_or(0) *
              number_like(arguments, "--epochs", "workload.jobs[].epochs").value_or(1),
          measurement_from(arguments, question), speed_constants_of(catalog)};
  job.efficiency = arguments.read("--efficiency", parse_efficiency).value_or(job.efficiency);
  job.kind = arguments.read("--kind", parse_work_kind).value_or(job.kind);
  job.recipe.accumulation = whole_number(arguments, "--grad-accum", 1, 1e6);
  job.loader_tokens_per_second = arguments.number("--loader-tokens-per-second", 1e-6, 1e12);
  job.pcie_only = folded(arguments.text("--interconnect")) == "pcie";
  job.goodput = number_like(arguments, "--goodput", "goodput");
  Reliability& reliability = job.reliability;
  reliability.gpu_hours_between_failures = arguments.number("--gpu-hours-between-failures", 1, 1e12)
                                               .value_or(reliability.gpu_hours_between_failures);
  reliability.checkpoint_minutes = number_like(arguments, "--checkpoint-minutes", "checkpoint_minutes")
                                       .value_or(reliability.checkpoint_minutes);
  reliability.restart_minutes =
      number_like(arguments, "--restart-minutes", "restart_minutes").value_or(reliability.restart_minutes);
  try {
    check_job(job);
  } catch (const BadValue& bad) {
    throw InputError({}, bad.what(), bad.fix() + "; see `gputco estimate --help`");
  }
  return job;
}

RunNeeds needs_from(const Arguments& arguments, const Job& job) {
  const auto named_input = [](std::string name, double value, std::string_view unit, SharedOrigin origin) {
    const std::size_t length = name.size();
    return input(std::move(name), length, value, unit, std::move(origin));
  };
  const auto given = [&](std::string_view flag, std::optional<double> value, std::string_view unit,
                         const Formula& otherwise) {
    return value ? named_input(replaced(flag.substr(2), "-", "_"), *value, unit,
                               written_at(arguments.position(flag)))
                 : otherwise;
  };
  const auto flag = [&](std::string_view name, std::string_view unit, const Formula& otherwise) {
    return given(name, arguments.number(name, 0, 1e12), unit, otherwise);
  };
  const auto of_model = [&](std::string name, double (*bytes)(const Model&, const Recipe&),
                            std::string method) {
    return job.model ? named_input(std::move(name), bytes(*job.model, job.recipe) / bytes_per_gb, "GB",
                                   derived_by(std::move(method)))
                     : 0;
  };
  const Formula dataset = job.tokens * run_default("dataset_bytes_per_token", "bytes") / bytes_per_gb;
  const Formula checkpoint =
      flag("--checkpoint-gb", "GB",
           of_model("checkpoint_gb", checkpoint_bytes, "trained weights and optimizer state"));
  return {
      given("--failed-runs", number_like(arguments, "--failed-runs", "workload.jobs[].failed_runs"), "share",
            0),
      flag("--setup-minutes", "minutes", run_default("setup_minutes", "minutes")),
      flag("--wait-hours", "hours", 0),
      flag("--dataset-gb", "GB", dataset) + checkpoint * run_default("checkpoints_kept", ""),
      flag("--egress-gb", "GB", of_model("egress_gb", result_bytes, "the trained weights, taken out once")),
      flag("--public-ips", "", 1),
      flag("--engineer-hours", "hours", 0),
      given("--engineer-per-hour", number_like(arguments, "--engineer-per-hour", "staff_cost_per_year"),
            "$/hour", run_default("engineer_per_hour", "$/hour"))};
}

void check_flags_of_speed(const Arguments& arguments, EstimateQuestion& question) {
  const Job& job = question.job;
  if (arguments.has("--grad-accum") && !job.model)
    throw InputError(arguments.position("--grad-accum"), "what it saves depends on the model",
                     "add --model or --params");
  if (arguments.has("--kind") && job.model)
    warn(question.warnings, "kind_unused",
         "--kind changes nothing: a run with a model is timed by --efficiency.");
  if (arguments.has("--efficiency") && !job.model)
    warn(question.warnings, "efficiency_unused",
         "--efficiency changes nothing: without a model, other GPUs are timed by --kind.");
  if (const std::string too_fast = faster_than_peak(job); !too_fast.empty())
    warn(question.warnings, "implausible_value", "The hours are too few for these tokens: " + too_fast + ".");
  if (question.network_gbps && !question.own_price)
    warn(question.warnings, "network_declared",
         "Every offer is taken to have the network of --network-gbps. Ask the provider before you rent: "
         "marketplace hosts seldom share one.");
}

EstimateQuestion question_from(const Arguments& arguments, const Catalog& catalog, Files& files) {
  EstimateQuestion question;
  // With several GPUs named, the answer is the cheapest of them, and a measurement is of none in particular.
  if (const std::vector<const Gpu*> named = gpus_from(arguments, catalog); named.size() == 1)
    question.gpu = named.front();
  if (arguments.has("--hours") && !arguments.has("--gpu")) {
    question.gpu = &catalog.gpu(usual_gpu);
    warn(question.warnings, "default_gpu",
         "The hours are taken to be on " + question.gpu->id + ". Name another with --gpu.");
  }
  question.requirements = sourcing_settings(arguments);
  if (question.gpu != nullptr && question.gpu->trains == Training::no)
    throw InputError(arguments.position("--gpu"), question.gpu->id + " cannot train", "name a GPU that can");
  question.gpus = number_like(arguments, "--gpus", "workload.jobs[].gpus");
  question.interconnect = interconnect_from(arguments);
  question.network_gbps = number_like(arguments, "--network-gbps", "network_gbps");
  read_tenancy(arguments, question);
  question.deadline_hours =
      arguments.read("--deadline", [](const std::string& text) { return parse_hours(text); });
  question.procurements = arguments.read("--pricing", parse_procurements).value_or(procured::any);
  question.own_price = setting_from(arguments, "--price-per-gpu-hour", "price_per_gpu_hour");
  if (question.own_price && question.gpu == nullptr)
    throw InputError(arguments.position("--price-per-gpu-hour"), "the price is for no GPU in particular",
                     "add --gpu");
  const Constant& usual = run_defaults()["owned_utilization"];
  question.utilization = setting_from(arguments, "--utilization", "workload.utilization")
                             .value_or(Setting("workload.utilization", usual.value, usual.origin));
  if (question.utilization.number() == 0)
    throw InputError(arguments.position("--utilization"), "a fleet that is never busy does no run",
                     "write a share above 0");
  for (const Key key : {Key("hours_between_interruptions"), Key("availability"), Key("checkpoint_minutes"),
                        Key("restart_minutes")}) {
    if (auto setting = setting_from(arguments, "--" + replaced(key.field().path, "_", "-"), key))
      question.spot_terms.push_back(std::move(*setting));
  }
  question.job = job_from(arguments, question, catalog, files);
  check_flags_of_speed(arguments, question);
  question.needs = needs_from(arguments, question.job);
  return question;
}

void run_estimate(const Arguments& typed, Console& console) {
  Arguments arguments = with_model_operand_as_flag(typed);
  const std::shared_ptr<const Catalog> held = with_mig_instance(catalog_from(arguments, console), arguments);
  const Catalog& catalog = *held;
  const EstimateQuestion question = question_from(arguments, catalog, console.files);
  print_report(estimate_report(estimate_run(question, catalog, date_from(arguments, console)),
                               listing_from(arguments), detail_from(arguments)),
               arguments, console);
}

}  // namespace

Command estimate_command() {
  const Flags run{
      {"--tokens", "N", "Trained on, such as 2B; with --epochs, in one epoch."},
      {"--epochs", "N", "Passes over those tokens."},
      {"--gpu", "NAME", "Estimate for this GPU. Without it, or with several, for the cheapest."},
      {"--gpus", "N", "How many. Without it, the cheapest count that fits and ends in time."},
      {"--hours", "N", "For any kind of work, in place of a model: how long it takes on those GPUs."},
      {"--deadline", "SPAN", "The longest that the run may take, such as 36h or 2w."},
      {"--all", "", "List every offer and system, and why any is ruled out."},
      details_flag,
  };
  const Flags details{
      {"--efficiency", "NAME",
       "typical (the default): stock code in a real project. tuned: a good framework. vendor: the maker's "
       "best case."},
      {"--kind", "NAME",
       "Without a model, the work that other GPUs are timed for: llm (the default), llm-vendor, fine-tune or "
       "other."},
      {"--tokens-per-second-per-gpu", "N", "A speed that was measured on --gpu."},
      {"--mfu", "SHARE", "The same, as a share of its dense peak, at 6 x parameters a token."},
      {"--gpu-hours", "N", "For any kind of model: what one run was measured to take on --gpu."},
      {"--interconnect", "NAME",
       "Between machines: infiniband, roce, efa, tcpx, tcpxo or ethernet. Within one: nvlink or pcie."},
      {"--network-gbps", "N",
       "The speed of one machine's network. Without --interconnect, it is plain Ethernet."},
      {"--grad-accum", "N", "The micro-batches of one step, between which no gradients are exchanged."},
      {"--tenancy", "NAME", "dedicated, shared or mig."},
      mig_flag,
      {"--loader-tokens-per-second", "N", "The most that the data loader feeds one GPU."},
      {"--goodput", "SHARE", "The useful share of running time, in place of the failure model."},
      {"--gpu-hours-between-failures", "N", "How reliable the hardware is."},
      {"--hours-between-interruptions", "N", "The mean life of a job on spot."},
      {"--availability", "SHARE", "The share of hours in which spot can be had."},
      {"--checkpoint-minutes", "N", "The time to save."},
      {"--restart-minutes", "N", "The time to start again."},
      {"--failed-runs", "SHARE", "The share of runs that fail and are repeated whole."},
      {"--price-per-gpu-hour", "AMOUNT", "Your own rent for --gpu, in US dollars."},
      {"--pricing", "NAME", "Rank only on-demand, spot, block, reserved or owned."},
      {"--utilization", "SHARE", "How busy other work keeps an owned or reserved fleet."},
      {"--setup-minutes", "N", "Billed before training starts."},
      {"--wait-hours", "N", "Spent waiting for capacity, unbilled."},
      {"--dataset-gb", "N", "Stored during the run."},
      {"--checkpoint-gb", "N", "The size of one checkpoint."},
      {"--egress-gb", "N", "Taken out afterwards. Without it, the trained weights."},
      {"--public-ips", "N", "Held during the run (default 1)."},
      {"--engineer-hours", "N", "People's time on the run."},
      {"--engineer-per-hour", "AMOUNT", "What an hour of it costs."},
  };
  return {"estimate",
          "Size a run",
          optional_model,
          "Rank every offer and system by the time and cost of one finished run.",
          "gputco estimate --model llama-3.1-8b --method full --tokens 2B --deadline 2d",
          run + model_flags() + sourcing_flags() + details + catalog_flags() + output_flags(),
          run_estimate};
}

}  // namespace gputco
