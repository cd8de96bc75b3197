#include "report/score_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "training/run.hpp"

namespace gputco {
namespace {

class ScoreWriter {
 public:
  ScoreWriter(const ProviderTrial& trial, const Scores& scores)
      : trial_(&trial), scores_(&scores), currency_(trial.job.currency()) {}

  [[nodiscard]] std::string verdict() const {
    const std::size_t first = scores_->ranking[0];
    const std::size_t second = scores_->ranking[1];
    const double lead = scores_->totals[first] - scores_->totals[second];
    std::string text = fmt::format(
        "{} {} {} of 100, against {} for {}.", name(first), lead < 0.05 ? "ties at" : "wins the trial with",
        show_fixed(scores_->totals[first], 1), show_fixed(scores_->totals[second], 1), name(second));
    const std::optional<double> cost = scores_->runs[first].cost;
    const std::optional<double> other = scores_->runs[second].cost;
    if (cost && other)
      text += fmt::format(" A finished run costs {} there and {} at {}.", currency_.rounded(*cost),
                          currency_.rounded(*other), name(second));
    if (scores_->weight_missing < 1e-9) return text;
    const bool open = lead * (1 - scores_->weight_missing) < 100 * scores_->weight_missing;
    return text + fmt::format(" {} of the weight is missing, {} to change the winner.",
                              show_share(scores_->weight_missing, 2), open ? "enough" : "too little");
  }

  [[nodiscard]] Table criteria() const {
    Table table = by_provider({{"Criterion"}, {"Weight", Shown::number}});
    for (const ScoredCriterion& one : scores_->criteria) {
      add_row(table, {name_of(one.criterion), one.weight},
              [&](std::size_t i) { return one.scores.empty() ? "missing" : show_fixed(one.scores[i]); });
    }
    add_row(table, {"Score", ""}, [&](std::size_t i) { return show_fixed(scores_->totals[i], 1); });
    return table;
  }

  [[nodiscard]] Table runs() const {
    Table table = by_provider({{""}});
    const auto add = [&](const char* label, std::optional<double> TrialRun::* figure, auto show) {
      add_row(table, {label}, [&](std::size_t i) {
        return scores_->runs[i].*figure ? show(*(scores_->runs[i].*figure)) : "missing";
      });
    };
    add("Scaling efficiency", &TrialRun::scaling_efficiency,
        [](double share) { return show_share(share, 2); });
    add("Time to target", &TrialRun::hours_to_target, show_hours);
    add("Cost of a finished run", &TrialRun::cost, [&](double cost) { return currency_.amount(cost); });
    return table;
  }

  [[nodiscard]] Table measures() const {
    Table table = by_provider({{"Measure"}});
    for (const ScoredMeasure& one : scores_->measures) {
      add_row(table, {one.name}, [&](std::size_t i) {
        if (!one.values[i]) return std::string("missing");
        const std::string value =
            one.unit == "share" ? show_share(*one.values[i], 2) : show_number(*one.values[i], 3);
        return value + (one.scores.empty() ? "" : " (" + show_fixed(one.scores[i]) + ")");
      });
    }
    return table;
  }

  [[nodiscard]] Bullets rules() const {
    Bullets bullets;
    for (const ScoredCriterion& criterion : scores_->criteria) {
      std::vector<std::string> parts;
      for (const ScoredMeasure& one : scores_->measures) {
        if (one.criterion == criterion.criterion && !one.scores.empty())
          parts.push_back(one.name + ", " + one.rule);
      }
      if (!parts.empty())
        bullets.items.push_back(fmt::format("{}: {}.", name_of(criterion.criterion), join(parts, "; ")));
    }
    bullets.items.emplace_back(
        "A criterion is the mean of its measures. One that any provider lacks counts for none.");
    return bullets;
  }

  [[nodiscard]] Bullets flips() const {
    Bullets bullets;
    for (const ScoredCriterion& one : scores_->criteria) {
      if (!one.flips_at) continue;
      bullets.items.push_back(fmt::format("{} wins if {} weighs {} than {}, not {}.", name(one.flips_to),
                                          name_of(one.criterion),
                                          *one.flips_at < one.weight ? "less" : "more",
                                          show_number(*one.flips_at, 3), show_number(one.weight)));
    }
    if (bullets.items.empty()) bullets.items.emplace_back("No change of one weight does.");
    return bullets;
  }

  [[nodiscard]] Warnings warnings() const {
    Warnings found;
    for (const std::size_t i : scores_->ranking) {
      std::vector<std::string> lacking;
      for (const ScoredMeasure& one : scores_->measures) {
        if (!one.values[i] && std::ranges::max(one.values)) lacking.push_back(one.name);
      }
      if (!lacking.empty())
        warn(found, "missing_measure",
             fmt::format("{} lacks {}, which then counts for no provider.", name(i), listed(lacking)));
    }
    return found;
  }

  [[nodiscard]] Table csv_rows() const {
    Table table = Table::with_columns(
        "name score scaling_efficiency goodput training_hours hours_to_target cost_per_run");
    for (const ScoredCriterion& one : scores_->criteria)
      table.columns.push_back({fmt::format("{}_score", name_of(one.criterion))});
    for (const std::size_t i : scores_->ranking) {
      const TrialRun& run = scores_->runs[i];
      table.rows.push_back({name(i), scores_->totals[i], run.scaling_efficiency, run.goodput,
                            run.training_hours, run.hours_to_target, run.cost});
      for (const ScoredCriterion& one : scores_->criteria)
        table.rows.back().push_back(one.scores.empty() ? Json() : Json(one.scores[i]));
    }
    return table;
  }

  void add_details(Json& data) const {
    const Json weights = mapped(scores_->criteria, [&](const ScoredCriterion& one) {
      return Json::object({{"criterion", name_of(one.criterion)},
                           {"weight", one.weight},
                           {"counted", !one.scores.empty()},
                           {"flips_at", one.flips_at},
                           {"flips_to", one.flips_at ? Json(name(one.flips_to)) : Json()}});
    });
    Json measures = Json::list();
    for (const ScoredMeasure& one : scores_->measures) {
      for (const std::size_t i : scores_->ranking) {
        measures.push(Json::object({{"provider", name(i)},
                                    {"criterion", name_of(one.criterion)},
                                    {"measure", one.name},
                                    {"value", one.values[i]},
                                    {"score", one.scores.empty() ? Json() : Json(one.scores[i])},
                                    {"rule", one.rule}}));
      }
    }
    data.set("weights", weights);
    data.set("measures", measures);
  }

 private:
  [[nodiscard]] const std::string& name(std::size_t provider) const {
    return trial_->providers[provider].name;
  }

  [[nodiscard]] Table by_provider(std::vector<Column> columns) const {
    for (const std::size_t i : scores_->ranking) columns.push_back({name(i), Shown::number});
    return {std::move(columns)};
  }

  template <typename Cell>
  void add_row(Table& table, Cells row, Cell cell) const {
    for (const std::size_t i : scores_->ranking) row.emplace_back(cell(i));
    table.rows.push_back(std::move(row));
  }

  const ProviderTrial* trial_;
  const Scores* scores_;
  Currency currency_;
};

}  // namespace

Report score_report(const ProviderTrial& trial, const Scores& scores) {
  const ScoreWriter writer(trial, scores);
  const Table csv = writer.csv_rows();
  Json data = Json::object({{"currency", trial.job.currency().code()},
                            {"verdict", writer.verdict()},
                            {"providers", csv.objects()},
                            {"weight_missing", scores.weight_missing}});
  writer.add_details(data);
  Blocks blocks{Verdict{writer.verdict()}, writer.criteria()};
  add_section(blocks, "One run on " + show_count(trial.job.number("gpus").value(), "GPU"), writer.runs());
  add_section(blocks, "What would change the winner", writer.flips());
  add_section(blocks, "Measured, with each score in brackets", writer.measures());
  add_section(blocks, "How they are scored", writer.rules());
  return {"gputco.score/1", trial.job.currency(), writer.warnings(), ready(data), ready(csv), ready(blocks)};
}

}  // namespace gputco
