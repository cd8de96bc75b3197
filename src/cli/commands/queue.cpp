#include "analysis/shared_cluster/queue.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
#include "cli/inputs.hpp"
#include "cli/model_flags.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/queue_report.hpp"
#include "scenario/values.hpp"

namespace gputco {
namespace {

/// "8", "4:12" or "40:200:10".
NodeRange parse_node_range(const std::string& text) {
  const std::vector<std::string> parts = split(text, ':');
  if (parts.empty() || parts.size() != static_cast<std::size_t>(std::ranges::count(text, ':')) + 1 ||
      parts.size() > 3 || text.find('-', 1) != std::string::npos || contains(text, ".."))
    throw BadValue(in_quotes(text) + " is not a range of nodes",
                   "write LOW:HIGH, as in 4:12, or LOW:HIGH:STEP");
  const std::vector<double> counts =
      mapped(parts, [](const std::string& part) { return parse_setting("nodes", part, {}).number(); });
  const NodeRange range{counts[0], counts[std::min<std::size_t>(1, counts.size() - 1)],
                        counts.size() > 2 ? counts[2] : 1};
  if (range.most < range.least)
    throw BadValue("the range ends before it begins", "write the lower count first");
  if ((range.most - range.least) / range.step >= most_sizes_replayed) {
    throw BadValue(fmt::format("that is more than the limit of {} sizes", show_number(most_sizes_replayed)),
                   "narrow it, or add a step: LOW:HIGH:STEP");
  }
  return range;
}

void run_queue(const Arguments& arguments, Console& console) {
  check_output_flags(arguments);
  QueueQuestion question{
      .option = arguments.text("--option"),
      .option_at = arguments.position("--option"),
      .nodes = arguments.read("--nodes", parse_node_range),
      .nodes_at = arguments.position("--nodes"),
      .rules = {arguments.read("--policy", parse_queue_policy).value_or(QueuePolicy::backfill),
                arguments.read("--burst-after", parse_wait)},
      .burst_at = arguments.position("--burst-after"),
      .gpus_installed = whole_number(arguments, "--gpus-installed", 1, 1e7)};
  const Case resolved = case_from(arguments, console);
  const QueueStudy study = [&] {
    Progress progress(console);
    question.progress = [&](std::size_t done, std::size_t sizes) {
      progress.show(fmt::format("Replayed {} of {} sizes", done, sizes));
    };
    return study_queue(resolved, question, date_from(arguments, console));
  }();
  print_report(traced_to(resolved.settings(), queue_report(study, arguments.has("--all")), {study.option}),
               arguments, console);
}

}  // namespace

Command queue_command() {
  const Flags own{
      fleet_flag,
      {"--nodes", "LOW:HIGH",
       "The sizes to try; or LOW:HIGH:STEP, or one size. Without it, from the fewest that keep up to where "
       "no job waits."},
      {"--policy", "NAME", "backfill (the default), or fifo."},
      {"--burst-after", "SPAN", "Send a job that has waited so long, such as 4h, to the option's overflow."},
      {"--gpus-installed", "N",
       "The GPUs of the log's own cluster, to compare the replay with its real waits."},
      {"--all", "", "List every size."}};
  return {"queue",
          "Share a cluster",
          optional_file,
          "Replay a job log on each size of a fleet: cost against waiting time.",
          "gputco queue examples/university.yaml --option cluster --burst-after 4h",
          own + scenario_flags() + output_flags(),
          run_queue};
}

}  // namespace gputco
