#include "calibration/relative_speeds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/lists.hpp"
#include "base/strings.hpp"
#include "calibration/quantile.hpp"

namespace gputco::calibration {
namespace {

constexpr std::size_t fewest_sets = 3;
/// A few sets from one source agree better than jobs at large do.
constexpr double least_spread = 1.1;
constexpr double share_in_range = 0.8;
/// An assumption: the doubt about a maker's software where none of its GPUs is measured for the kind of work.
constexpr double spread_of_unmeasured_maker = 1.4;

/// The best result of each GPU in one set.
struct MatchedSet {
  std::string group;
  std::map<const Gpu*, double> results;
};

/// The logarithms of a GPU's speed, one from each set that links it to a GPU whose speed is settled.
struct Evidence {
  const Gpu* gpu = nullptr;
  std::vector<double> log_speeds;
  std::set<std::string> groups;

  [[nodiscard]] double log_speed() const { return quantile(log_speeds, 0.5); }
};

void add_benchmarks(const Measurements& benchmarks, std::vector<MatchedResult>& matched) {
  const std::vector<std::string> listed_already = mapped(matched, &MatchedResult::group);
  for (const Measurement& row : training_rows(benchmarks)) {
    if (includes(listed_already, row.group)) continue;
    constexpr std::array kind_by_tier{WorkKind::fine_tune, WorkKind::llm, WorkKind::llm_vendor};
    matched.push_back(
        {kind_by_tier.at(static_cast<std::size_t>(row.efficiency)), row.group,
         fmt::format("{} {} {} {} {}", row.model.parameters, name_of(row.recipe.method),
                     name_of(row.recipe.precision), row.recipe.sequence_length, row.cluster.gpus),
         row.cluster.gpu, 1 / row.seconds_per_token});
  }
}

std::vector<MatchedSet> sets_of(WorkKind kind, const std::vector<MatchedResult>& matched) {
  std::map<std::string, MatchedSet> sets;
  for (const MatchedResult& result : matched) {
    if (result.kind != kind) continue;
    MatchedSet& set = sets[result.group + result.set];
    set.group = result.group;
    set.results[result.gpu] = std::max(set.results[result.gpu], result.work_per_hour);
  }
  return mapped(sets, [](const auto& named) { return named.second; });
}

Evidence evidence_for(const Gpu& gpu, const std::vector<MatchedSet>& sets,
                      const std::vector<Evidence>& settled) {
  Evidence evidence{&gpu};
  for (const MatchedSet& set : sets) {
    const Evidence* link =
        first_where(settled, [&](const Evidence& one) { return set.results.contains(one.gpu); });
    if (link == nullptr || !set.results.contains(&gpu)) continue;
    evidence.log_speeds.push_back(link->log_speed() +
                                  std::log(set.results.at(&gpu) / set.results.at(link->gpu)));
    evidence.groups.insert(set.group);
  }
  return evidence;
}

/// From the reference outwards: the GPU that the most sets link to settled ones is settled next.
std::vector<Evidence> measured_speeds(const std::vector<MatchedSet>& sets, const Gpu& reference,
                                      const Catalog& catalog) {
  std::vector<Evidence> settled{{&reference, {0}}};
  while (true) {
    Evidence best;
    for (const Gpu& gpu : catalog.gpus()) {
      if (first_with(settled, &Evidence::gpu, &gpu) != nullptr) continue;
      Evidence evidence = evidence_for(gpu, sets, settled);
      if (evidence.log_speeds.size() > best.log_speeds.size()) best = std::move(evidence);
    }
    if (best.log_speeds.size() < fewest_sets) return settled;
    settled.push_back(std::move(best));
  }
}

/// The mean logarithm of the speed model's figures for a few jobs that stand for the kind, with memory to
/// spare.
double modelled_log_speed(Gpu gpu, WorkKind kind, const SpeedConstants& constants) {
  struct UsualJobs {
    std::vector<double> sizes;
    Recipe recipe;
    Efficiency efficiency = Efficiency::typical;
  };
  const std::array<UsualJobs, work_kinds.size()> by_kind{
      {{{8e9}, {}, Efficiency::tuned},
       {{8e9}, {}, Efficiency::vendor},
       {{1.7e9, 4e9, 8e9}, {.method = Method::lora, .sequence_length = 2048, .micro_batch = 2}},
       {{350e6}, {.sequence_length = 1024}}}};
  const UsualJobs& jobs = by_kind.at(static_cast<std::size_t>(kind));
  gpu.reported_mib = 1e9;
  double sum = 0;
  for (const double size : jobs.sizes)
    sum +=
        std::log(training_speed(model_of_size({size}), jobs.recipe, {.gpu = &gpu}, jobs.efficiency, constants)
                     .value()
                     .tokens_per_second_per_gpu);
  return sum / static_cast<double>(jobs.sizes.size());
}

/// In logarithms of peak and bandwidth, and further for each difference in maker, in having a link, and in
/// being a GeForce.
double distance_between(const Gpu& a, const Gpu& b) {
  constexpr double for_each_difference = 0.5;
  const std::array differences{a.vendor != b.vendor, (a.link_gb_per_s > 0) != (b.link_gb_per_s > 0),
                               contains(a.name, "GeForce") != contains(b.name, "GeForce")};
  return std::hypot(std::log(a.bf16_tflops.value() / b.bf16_tflops.value()),
                    std::log(a.memory_gb_per_s.value() / b.memory_gb_per_s.value())) +
         for_each_difference * static_cast<double>(std::ranges::count(differences, true));
}

/// A GPU with matched benchmarks, by which the speed model is corrected for the GPUs near it.
struct Anchor {
  Evidence evidence;
  WorkKind measured_for = WorkKind::llm;
  double correction = 0;  ///< The logarithm of its measured speed over its modelled one.
  double log_spread = 0;
};

/// Frameworks and makers run the same jobs, so what one measures corrects the model for the other too.
std::vector<WorkKind> kinds_that_inform(WorkKind kind) {
  if (kind == WorkKind::llm) return {kind, WorkKind::llm_vendor};
  return kind == WorkKind::llm_vendor ? std::vector{kind, WorkKind::llm} : std::vector{kind};
}

class KindOfWork {
 public:
  KindOfWork(WorkKind kind, const std::vector<MatchedResult>& matched, const Catalog& catalog,
             const SpeedConstants& constants)
      : kind_(kind), constants_(&constants), reference_(&catalog.gpu("H100-SXM")) {
    for (const WorkKind source : kinds_that_inform(kind)) {
      for (const Evidence& one : measured_speeds(sets_of(source, matched), *reference_, catalog)) {
        if (anchor_of(*one.gpu) == nullptr)
          anchors_.push_back({one, source, one.log_speed() - modelled(*one.gpu, source), log_spread_of(one)});
      }
    }
  }

  /// Of each measured GPU, when it is estimated from the others.
  void add_errors(std::vector<double>& errors) const {
    for (const Anchor& one : anchors_) {
      if (one.measured_for == kind_)
        errors.push_back(std::abs(correction_near(*one.evidence.gpu) - one.correction));
    }
  }

  [[nodiscard]] DerivedSpeed speed_of(const Gpu& gpu, double estimate_error) const {
    if (&gpu == reference_)
      return {.gpu = &gpu, .kind = kind_, .source = "the reference GPU: 1 by definition"};
    if (const Anchor* own = anchor_of(gpu)) {
      const Evidence& evidence = own->evidence;
      const std::string sets =
          fmt::format("the median of {} matched benchmarks of {}", evidence.log_speeds.size(),
                      listed(std::vector(evidence.groups.begin(), evidence.groups.end())));
      const bool is_measured = own->measured_for == kind_;
      // What the model adds or takes for the change of tier is in doubt by its own size.
      const double carried_over = modelled(gpu, kind_) - modelled(gpu, own->measured_for);
      return {&gpu,
              kind_,
              std::exp(modelled(gpu, kind_) + own->correction),
              std::exp(std::hypot(own->log_spread, carried_over, doubt_about_maker(gpu))),
              is_measured,
              is_measured ? sets
                          : fmt::format("estimate: {} for {} work, carried over by the speed model", sets,
                                        name_of(own->measured_for))};
    }
    const Anchor& nearest = *std::ranges::min_element(
        anchors_, {}, [&](const Anchor& one) { return distance_between(gpu, *one.evidence.gpu); });
    const double doubt = std::min(estimate_error, distance_between(gpu, *nearest.evidence.gpu));
    return {&gpu,
            kind_,
            std::exp(modelled(gpu, kind_) + correction_near(gpu)),
            std::exp(std::hypot(nearest.log_spread, doubt, doubt_about_maker(gpu))),
            false,
            "estimate: the speed model, corrected by measured GPUs, of which the nearest is " +
                nearest.evidence.gpu->id};
  }

 private:
  [[nodiscard]] const Anchor* anchor_of(const Gpu& gpu) const {
    return first_where(anchors_, [&](const Anchor& one) { return one.evidence.gpu == &gpu; });
  }

  [[nodiscard]] double doubt_about_maker(const Gpu& gpu) const {
    const bool is_measured = std::ranges::any_of(anchors_, [&](const Anchor& one) {
      return one.measured_for == kind_ && one.evidence.gpu->vendor == gpu.vendor;
    });
    return is_measured ? 0 : std::log(spread_of_unmeasured_maker);
  }

  [[nodiscard]] double modelled(const Gpu& gpu, WorkKind kind) const {
    return modelled_log_speed(gpu, kind, *constants_) - modelled_log_speed(*reference_, kind, *constants_);
  }

  /// The mean over the other anchors, each weighing as the inverse cube of its distance.
  [[nodiscard]] double correction_near(const Gpu& gpu) const {
    double sum = 0;
    double weights = 0;
    for (const Anchor& one : anchors_) {
      if (one.evidence.gpu == &gpu) continue;
      const double weight = std::pow(distance_between(gpu, *one.evidence.gpu) + 1e-3, -3);
      sum += weight * one.correction;
      weights += weight;
    }
    return sum / weights;
  }

  [[nodiscard]] double log_spread_of(const Evidence& evidence) const {
    if (evidence.gpu == reference_) return 0;
    const std::vector<double> gaps =
        mapped(evidence.log_speeds, [&](double one) { return std::abs(one - evidence.log_speed()); });
    return std::max(quantile(gaps, share_in_range), std::log(least_spread));
  }

  WorkKind kind_;
  const SpeedConstants* constants_;
  const Gpu* reference_;
  std::vector<Anchor> anchors_;
};

}  // namespace

std::vector<DerivedSpeed> derive_speeds(std::vector<MatchedResult> matched, const Measurements& benchmarks,
                                        const Catalog& catalog, const SpeedConstants& constants) {
  add_benchmarks(benchmarks, matched);
  const std::vector<KindOfWork> kinds =
      mapped(work_kinds, [&](WorkKind kind) { return KindOfWork(kind, matched, catalog, constants); });
  std::vector<double> errors;
  for (const KindOfWork& kind : kinds) kind.add_errors(errors);
  const double estimate_error = quantile(errors, share_in_range);
  std::vector<DerivedSpeed> speeds;
  for (const Gpu& gpu : catalog.gpus()) {
    if (!gpu.bf16_tflops) continue;
    for (const KindOfWork& kind : kinds) speeds.push_back(kind.speed_of(gpu, estimate_error));
  }
  return speeds;
}

}  // namespace gputco::calibration
