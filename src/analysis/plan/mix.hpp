#pragma once

#include <limits>
#include <vector>

#include "cost/pricer.hpp"

// A chain of overflows whose fleets have sizes to choose.
namespace gputco {

/// The NPV of a plan that cannot do the work, or breaks a limit.
inline constexpr double impossible = std::numeric_limits<double>::infinity();

/// A fleet that a plan may use. Sizes count steps: a node, or a node at each site.
struct FleetChoice {
  const Option* option = nullptr;
  int least = 1;
  int most = 1;
  double nodes_a_step = 1;
  double gpus_a_step = 1;  ///< In reference GPUs.
};

/// Options rented by the hour, each taking what the one before leaves. Empty where nothing can be rented so.
using BurstChain = std::vector<const Option*>;

struct Mix {
  std::vector<const FleetChoice*> fleets;  ///< In the order in which they take work.
  std::vector<int> sizes;
  const BurstChain* burst = nullptr;
  double npv = impossible;
};

/// Whether a plan uses at most one of the two: catalog systems with the same GPU that are ordered together,
/// which are two offers for one cluster, or options that differ in nothing but their size.
[[nodiscard]] bool are_alternatives(const Option& a, const Option& b);

/// A chain's servers stand at one site, so they are marked to share their fabric, spares and staff. Otherwise
/// splitting a cluster would seem to save them.
void share_cluster(std::vector<Option>& links);

[[nodiscard]] const SharedOrigin& chosen_by_plan();
/// The fleets and then the rentals, each overflowing to the next. Only the first is ranked.
[[nodiscard]] std::vector<Option> chained(std::vector<Option> fleets, const BurstChain& burst);

/// The mix as a case whose first option is the whole of it.
[[nodiscard]] Case case_of(const Case& base, const Mix& mix);

[[nodiscard]] bool has_plan_limits(const Section& top);
/// Whether the option keeps to the limits under `plan`.
[[nodiscard]] bool is_within_limits(Pricer& pricer);
/// Infinite where the option cannot do the work, or breaks a limit under `plan`.
[[nodiscard]] double npv_within_limits(Pricer& pricer);

/// Prices one order of fleets at many sizes, through the same formulas as `compare`.
class MixPricer {
 public:
  MixPricer(const Case& base, const Mix& mix);

  /// Infinite where the mix is not possible, or does not cost less than `to_beat`.
  [[nodiscard]] double npv(const std::vector<int>& sizes, double to_beat = impossible);

  /// This and `descend` leave the cheapest sizes that they find in `mix`.
  void try_every_size(Mix& mix);
  /// Moves one fleet at a time, and trades one fleet's nodes for another's, for as long as that saves. It
  /// tries every step up to `reach`, and with `leaps` doubles it beyond.
  void descend(Mix& mix, int reach, bool leaps);

 private:
  bool try_sizes(const std::vector<int>& sizes, Mix& mix);
  bool try_line(Mix& mix, std::size_t moved, std::size_t traded, int reach, bool leaps);

  std::vector<const FleetChoice*> fleets_;
  std::vector<std::string> paths_;
  std::vector<int> sizes_;
  bool rents_;

  std::optional<Pricer> pricer_;
};

}  // namespace gputco
