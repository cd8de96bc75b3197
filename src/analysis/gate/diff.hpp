#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/gate/limit_changes.hpp"
#include "scenario/saved.hpp"

namespace gputco {

/// `method` is what the inputs do not explain: a saved figure that this version works out differently.
enum class Cause : std::uint8_t { prices, workload, assumptions, method };
inline constexpr std::array<std::string_view, 4> cause_names{"prices", "workload", "assumptions", "method"};

struct LineChange {
  std::string id;
  double before = 0;
  double after = 0;
};

enum class ChangeStatus : std::uint8_t {
  added,
  removed,
  now_infeasible,
  now_feasible,
  infeasible,
  changed,
  unchanged
};

struct OptionChange {
  std::string name;
  const SavedOption* before = nullptr;  ///< Null for an option that was added.
  const SavedOption* after = nullptr;   ///< Null for one that was removed.
  std::optional<double> change;         ///< Where both can do the work.
  std::array<double, 4> by_cause{};
  std::vector<LineChange> lines;
  bool is_sized_afresh = false;  ///< Whether its size has changed, and the new version does not state it.

  [[nodiscard]] ChangeStatus status() const;
  [[nodiscard]] bool is_resized() const {
    return change && before->nodes && after->nodes && before->nodes != after->nodes;
  }
};

struct InputChange {
  std::string path;
  Cause cause = Cause::assumptions;
  const Setting* before = nullptr;
  const Setting* after = nullptr;
};

struct Difference {
  std::shared_ptr<const Snapshot> before;  ///< The changes point into these two.
  std::shared_ptr<const Snapshot> after;
  std::vector<OptionChange> options;
  std::vector<InputChange> inputs;
  std::vector<LimitChange> limits;
  Warnings warnings;
};

/// Throws InputError for unlike currencies.
[[nodiscard]] Difference difference(Snapshot older, Snapshot newer);
/// Nothing for a change from zero.
[[nodiscard]] std::optional<double> share_of_change(double before, double change);

}  // namespace gputco
