#include "report/estimate_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "analysis/run/tariffs.hpp"
#include "base/lists.hpp"
#include "base/strings.hpp"
#include "report/flip_phrases.hpp"
#include "report/phrases.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

constexpr std::size_t cheapest_shown = 5;
constexpr std::size_t reasons_shown = 4;
constexpr std::size_t most_rows_in_brief = 10;
constexpr std::size_t fewest_rows_in_brief = 3;

std::string machines(const PricedRun& priced) {
  return fmt::format("{} x {}", show_number(priced.run.gpus), priced.site.gpu->id);
}

Table runs_as_rows(const Estimate& estimate, const std::vector<PricedRun>& runs) {
  const EstimateQuestion& question = estimate.question;
  Table table = Table::with_columns(
      "name pricing catalog_entry gpu gpus tokens_per_second_per_gpu "
      "goodput gpu_hours gpu_hours_low gpu_hours_high "
      "wall_hours elapsed_hours meets_deadline cost cost_low cost_high");
  const double starts = estimate.starts_per_run;
  for (const PricedRun& priced : runs) {
    const Option* option = priced.option;
    const Run& run = priced.run;
    const double hours = run.gpu_hours() * starts;
    table.rows.push_back(
        {name_data(option), option != nullptr ? Json(name_of(option->procurement())) : Json(),
         Json::text_or_null(option != nullptr ? option->catalog_entry() : ""), priced.site.gpu->id, run.gpus,
         run.tokens_per_second_per_gpu, run.goodput.share / starts, hours, hours * run.low, hours * run.high,
         run.wall_hours() * starts, priced.elapsed_hours,
         question.deadline_hours ? Json(priced.elapsed_hours <= *question.deadline_hours) : Json(),
         priced.cost, priced.cost_low, priced.cost_high});
  }
  return table;
}

Table bill_table(const PricedRun& priced) {
  Table table{{{"id"}, {"quantity", Shown::number}, {"unit"}, {"total", Shown::amount}}};
  for (const BilledLine& line : priced.lines)
    table.rows.push_back({line.id, line.quantity, line.unit, line.amount});
  return table;
}

Json run_data(const Estimate& estimate, const std::optional<PricedRun>& priced) {
  if (!priced) return {};
  Json data = runs_as_rows(estimate, {*priced}).objects().items().front();
  data.set("lines", bill_table(*priced).objects());
  const Json inputs = mapped(priced->inputs, [&](const Formula& input) {
    return Json::object({{"name", input->name},
                         {"value", input->value},
                         {"unit", unit_data(input->unit, {})},
                         {"origin", origin_data(*input->origin)}});
  });
  data.set("inputs", inputs);
  return data;
}

std::string cost_and_time(const PricedRun& priced) {
  return fmt::format("{} on {}, in {}", Currency().rounded(priced.cost.value()), machines(priced),
                     show_hours(priced.elapsed_hours));
}

/// What the cost takes for granted, where that is more than renting by the hour.
std::string terms_of_purchase(const Estimate& estimate, const PricedRun& priced) {
  if (priced.option == nullptr) return {};
  if (priced.option->is_signed_for_one_run) {
    return fmt::format(
        " The cost is that of whole contracts of {}, at the median of published prices: get quotes.",
        show_span(priced.option->terms.whole("term_months")));
  }
  if (is_one_off(*priced.option)) return {};
  return fmt::format(" The cost is the run's share of a fleet that other work keeps {} busy.",
                     show_share(estimate.question.utilization.number()));
}

/// Where no offer vouches for the network between machines, and the user has not named one.
std::string assumed_network(const EstimateQuestion& question, const PricedRun& priced) {
  const bool is_offered = priced.option != nullptr && !question.own_price;
  if (is_offered || question.interconnect || question.job.measured ||
      !priced.site.needs_network_for(priced.run.gpus))
    return {};
  return " It assumes InfiniBand between machines; on Ethernet it can take several times as long "
         "(--interconnect).";
}

std::string describe_spot(const PricedRun& priced) {
  const Spot spot = priced.site.spot.value().for_job_of(std::max(priced.run.gpus, priced.site.gpus_per_node));
  return fmt::format(
      "Spot can be had {} of the time; {}.", show_share(spot.availability, 2),
      spot.falls_back_on_demand ? "the rest is on demand (see --may-wait)" : "the run waits for it");
}

std::string estimate_verdict(const Estimate& estimate) {
  const EstimateQuestion& question = estimate.question;
  const std::string deadline = show_hours(question.deadline_hours.value_or(1));
  if (!estimate.answer) {
    if (!estimate.obstacle.empty()) return estimate.obstacle;
    return fmt::format("Nothing finishes within {}. The quickest is {}: {}.", deadline,
                       estimate.quickest.value().option->name, cost_and_time(*estimate.quickest));
  }
  const PricedRun& answer = *estimate.answer;
  const Currency dollars;
  const double hours = answer.run.gpu_hours() * estimate.starts_per_run;
  std::string text =
      estimate.needed_savings.empty()
          ? "One finished run"
          : fmt::format("It fits only with {}. Then one finished run", join(estimate.needed_savings, " "));
  text += fmt::format(" takes about {} on {}", show_hours(answer.elapsed_hours), machines(answer));
  if (answer.run.availability < 1) text += ", waits for spot included,";
  if (answer.cost) {
    text += fmt::format(" and costs {} at {} (80% range: {} to {}).", dollars.rounded(*answer.cost),
                        answer.option->name, dollars.rounded(answer.cost_low.value()),
                        dollars.rounded(answer.cost_high.value()));
  } else {
    text += ". The catalog has no price for such a cluster; give a rent with --price-per-gpu-hour.";
  }
  text += fmt::format(" That is {} GPU-hours ({} to {}).", show_short(hours),
                      show_short(hours * answer.run.low), show_short(hours * answer.run.high));
  text += assumed_network(question, answer) + terms_of_purchase(estimate, answer);
  if (!question.deadline_hours) return text;
  const double limit = *question.deadline_hours;
  if (answer.elapsed_hours <= limit)
    return text + (answer.elapsed_hours * answer.run.high > limit
                       ? " A slow run would miss the deadline of " + deadline + "."
                       : "");
  const auto in_time = std::ranges::find_if(estimate.by_gpu_count,
                                            [&](const PricedRun& one) { return one.elapsed_hours <= limit; });
  return fmt::format(
      "The deadline of {} is missed{}. {}", deadline,
      in_time != estimate.by_gpu_count.end() ? "; " + machines(*in_time) + " would meet it" : "", text);
}

std::string alternatives(const Estimate& estimate) {
  const Option* chosen = estimate.answer ? estimate.answer->option : nullptr;
  std::vector<std::string> sentences;
  const auto mention = [&](std::string_view what, const PricedRun* other) {
    if (other != nullptr && other->option != chosen)
      sentences.push_back(fmt::format("{} is {}: {}.", what, other->option->name, cost_and_time(*other)));
  };
  const PricedRun* rental =
      first_where(estimate.candidates, [](const PricedRun& one) { return is_one_off(*one.option); });
  mention("The cheapest rental", rental);
  const auto is_steady = [](const PricedRun& one) {
    return is_one_off(*one.option) && !one.option->is_unsteady();
  };
  if (rental != nullptr && !is_steady(*rental))
    mention("Without spot or a marketplace, it", first_where(estimate.candidates, is_steady));
  if (const std::optional<PricedRun>& cheaper = estimate.beyond_supply)
    sentences.push_back(
        describe_if_supplied(cheaper->option->name, Currency().rounded(cheaper->cost.value())));
  return join(sentences, " ");
}

constexpr std::ptrdiff_t goodput_column = 3;

Table candidates_table(const Estimate& estimate, Listing listing, std::size_t most_rows) {
  Table table{{{"Option"},
               {"GPUs", Shown::number},
               {"Time"},
               {"Goodput", Shown::share},
               {"Cost", Shown::amount},
               {"80% range"}}};
  std::set<std::pair<std::string_view, std::string_view>> kinds;
  for (const PricedRun& one : estimate.candidates) {
    const Option& option = *one.option;
    const bool first_of_kind =
        kinds
            .emplace(name_of(option.procurement()),
                     option.is(procured::on_demand) ? option.terms.text("provider_kind") : "")
            .second;
    if (listing == Listing::shortlist && !first_of_kind &&
        (table.rows.size() >= cheapest_shown || !is_one_off(option)))
      continue;
    table.rows.push_back(
        {one.option->name + (is_one_off(option) ? "" : " *"), one.run.gpus, show_hours(one.elapsed_hours),
         one.run.goodput.share, one.cost,
         Currency().rounded(one.cost_low.value()) + " to " + Currency().rounded(one.cost_high.value())});
  }
  table.rows.resize(std::min(table.rows.size(), most_rows));
  return table;
}

Table sizes_table(const Estimate& estimate) {
  Table table{{{"GPUs", Shown::number},
               {"Time"},
               {"Tokens/s a GPU", Shown::number},
               {"Goodput", Shown::share},
               {"Cost", Shown::amount},
               {"At"}}};
  for (const PricedRun& one : estimate.by_gpu_count) {
    table.rows.push_back({one.run.gpus, show_hours(one.elapsed_hours),
                          std::round(one.run.tokens_per_second_per_gpu.value_or(NAN)), one.run.goodput.share,
                          one.cost, name_data(one.option)});
  }
  if (table.rows.size() == 1) table.rows.clear();
  return table;
}

std::string describe_speed(const Job& job, const PricedRun& priced) {
  const Run& run = priced.run;
  if (!run.tokens_per_second_per_gpu)
    return fmt::format(
        "The GPU-hours are as given, and taken to hold at any GPU count. Other GPUs are timed {}.",
        job.model ? "by the model" : fmt::format("for {} work (--kind)", name_of(job.kind)));
  const std::string speed =
      show_number(*run.tokens_per_second_per_gpu, 3) + " tokens a second a GPU while running";
  if (job.measured) return speed + ", from your measurement.";
  const std::string network =
      priced.site.needs_network_for(run.gpus)
          ? fmt::format(
                " over {}{}", name_of(priced.site.interconnect),
                priced.site.network_gbps ? " at " + show_number(*priced.site.network_gbps) + " Gb/s" : "")
          : "";
  constexpr std::array<std::string_view, 3> software{
      "stock code in a real project (--efficiency tuned for a good framework)", "a good framework",
      "the maker's best case"};
  return fmt::format(
      "{}, for {}. Communication{} takes {} of a step{}.", speed,
      software.at(static_cast<std::size_t>(job.efficiency)), network, show_share(run.communication, 2),
      run.waiting_for_data > 0 ? ", and waiting for data " + show_share(run.waiting_for_data, 2) : "");
}

/// What the user can change where the GPUs stand idle for much of a step.
void add_remedies(const Job& job, const PricedRun& priced, Bullets& bullets) {
  constexpr double worth_a_remedy = 0.25;
  const Run& run = priced.run;
  if (run.waiting_for_host > worth_a_remedy) {
    bullets.items.push_back(fmt::format(
        "A micro-batch of {} leaves the GPU idle for {} of a step: raise --micro-batch.",
        show_count(job.recipe.micro_batch_tokens(), "token"), show_share(run.waiting_for_host, 2)));
  }
  if (run.communication > worth_a_remedy && priced.site.needs_network_for(run.gpus) &&
      !is_fabric(priced.site.interconnect) && !job.recipe.accumulation)
    bullets.items.emplace_back(
        "Gradients are exchanged after every micro-batch: --grad-accum spreads that out.");
}

Bullets run_assumptions(const EstimateQuestion& question, const PricedRun& priced, Detail detail) {
  Bullets bullets;
  const Job& job = question.job;
  if (job.model) {
    bullets.items.push_back(fmt::format(
        "{} parameters{}, {} tokens; method {}, {}, sequences of {}.", show_short(job.model->parameters),
        job.model->shape_is_estimated ? " in a usual shape" : "", show_short(job.tokens),
        name_of(job.recipe.method), name_of(job.recipe.precision), show_number(job.recipe.sequence_length)));
  }
  bullets.items.push_back(describe_speed(job, priced));
  add_remedies(job, priced, bullets);
  const Goodput& goodput = priced.run.goodput;
  bullets.items.push_back(
      goodput.hours_between_stops == 0
          ? "Goodput is " + show_share(goodput.share) + ", as given."
          : fmt::format("Goodput is {}: it stops every {}, and saves every {}.", show_share(goodput.share),
                        show_hours(goodput.hours_between_stops), show_hours(goodput.hours_between_saves)));
  if (priced.site.spot) bullets.items.push_back(describe_spot(priced));
  if (detail == Detail::brief) return bullets;
  for (const Formula& input : priced.cost ? priced.inputs : std::vector<Formula>()) {
    if (input->path == run_hours_path || input->origin->is_written() ||
        contains(input->name, "egress_per_gb["))
      continue;
    bullets.items.push_back(fmt::format("{} is {}; {}", input->name,
                                        show_quantity(input->value, input->unit, {}), input->origin->text()));
  }
  if (question.needs.engineer_hours.is_literal(0))
    bullets.items.emplace_back("People's time counts only with --engineer-hours.");
  return bullets;
}

Table without_column(Table table, std::ptrdiff_t index) {
  table.columns.erase(table.columns.begin() + index);
  for (Cells& row : table.rows) row.erase(row.begin() + index);
  return table;
}

void add_ranking(const Estimate& estimate, Listing listing, Detail detail, std::size_t most_rows,
                 Blocks& blocks) {
  const EstimateQuestion& question = estimate.question;
  Table table = candidates_table(estimate, listing, most_rows);
  if (detail == Detail::brief) table = rounded_to_fit_screen(without_column(table, goodput_column), {});
  const std::string within = std::isfinite(estimate.limit_hours)
                                 ? fmt::format(" within {}{}", show_hours(estimate.limit_hours),
                                               question.deadline_hours ? "" : " (see --deadline)")
                                 : "";
  add_section(blocks, "Cost of one finished run" + within, table);
  std::vector<std::string> notes;
  if (first_where(estimate.candidates, [](const PricedRun& one) { return !is_one_off(*one.option); }) !=
      nullptr) {
    notes.push_back(
        fmt::format("* The run's share of a purchase or a commitment that other work keeps {} busy.",
                    show_share(question.utilization.number())));
  }
  if (listing == Listing::shortlist && !table.rows.empty() &&
      table.rows.size() < estimate.candidates.size() + estimate.ruled_out.size()) {
    const std::size_t more = estimate.candidates.size() + estimate.ruled_out.size() - table.rows.size();
    notes.push_back(fmt::format(
        "--all lists {} more{}.", more,
        estimate.ruled_out.empty() ? "" : fmt::format(", {} of them ruled out", estimate.ruled_out.size())));
  }
  add_paragraph(blocks, join(notes, " "));
  Bullets reasons;
  for (const RuledOut& one : estimate.ruled_out) {
    if (listing == Listing::all || (table.rows.empty() && reasons.items.size() < reasons_shown))
      reasons.items.push_back(one.name + ": " + one.reason + ".");
  }
  add_section(blocks, "Ruled out", reasons);
}

Blocks answer_and_ranking(const Estimate& estimate, Listing listing, Detail detail, std::size_t most_rows) {
  Blocks blocks{Verdict{estimate_verdict(estimate)}};
  add_paragraph(blocks, alternatives(estimate));
  add_ranking(estimate, listing, detail, most_rows, blocks);
  return blocks;
}

Blocks estimate_brief(const Estimate& estimate, Listing listing) {
  for (std::size_t rows = listing == Listing::all ? estimate.candidates.size() : most_rows_in_brief;;
       --rows) {
    Blocks blocks = answer_and_ranking(estimate, listing, Detail::brief, rows);
    if (!estimate.answer) return blocks;
    add_section(blocks, "It rests on (--details adds the bill and other sizes)",
                run_assumptions(estimate.question, *estimate.answer, Detail::brief));
    if (listing == Listing::all || rows <= fewest_rows_in_brief || fits_screen(blocks, estimate.warnings))
      return blocks;
  }
}

Blocks estimate_blocks(const Estimate& estimate, Listing listing) {
  Blocks blocks = answer_and_ranking(estimate, listing, Detail::full, estimate.candidates.size());
  if (!estimate.answer) return blocks;
  add_section(blocks, "Cost against time, by GPU count", sizes_table(estimate));
  Table bill{{{"Line"}, {"Quantity", Shown::number}, {"Unit"}, {"Cost", Shown::amount}}};
  for (const BilledLine& line : estimate.answer->lines)
    bill.rows.push_back({line.id, std::round(line.quantity * 100) / 100, line.unit, line.amount});
  if (!bill.rows.empty()) bill.rows.push_back({"Total", "", "", estimate.answer->cost});
  add_section(blocks, "The bill for " + machines(*estimate.answer), bill);
  add_section(blocks, "It rests on", run_assumptions(estimate.question, *estimate.answer, Detail::full));
  return blocks;
}

Json estimate_json(const Estimate& estimate) {
  Table ruled_out = Table::with_columns("name reason");
  for (const RuledOut& one : estimate.ruled_out) ruled_out.rows.push_back({one.name, one.reason});
  return Json::object({{"currency", Currency().code()},
                       {"verdict", estimate_verdict(estimate)},
                       {"deadline_hours", estimate.question.deadline_hours},
                       {"estimate", run_data(estimate, estimate.answer)},
                       {"nearest_miss", run_data(estimate, estimate.quickest)},
                       {"beyond_supply", run_data(estimate, estimate.beyond_supply)},
                       {"candidates", runs_as_rows(estimate, estimate.candidates).objects()},
                       {"by_gpu_count", runs_as_rows(estimate, estimate.by_gpu_count).objects()},
                       {"ruled_out", ruled_out.objects()}});
}

}  // namespace

Report estimate_report(const Estimate& estimate, Listing listing, Detail detail) {
  return {"gputco.estimate/1",
          {},
          estimate.warnings,
          [&] { return estimate_json(estimate); },
          [&] { return runs_as_rows(estimate, estimate.candidates); },
          [&, listing, detail] {
            return (detail == Detail::full ? estimate_blocks : estimate_brief)(estimate, listing);
          }};
}

}  // namespace gputco
