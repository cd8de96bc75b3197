#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <optional>
#include <ranges>
#include <vector>

namespace gputco {

/// The waiting jobs of one size, by their place in the order of arrival. A tree holds the shortest duration
/// under each node, so that backfilling takes a logarithmic time however long the queue is.
class WaitingJobs {
 public:
  explicit WaitingJobs(std::size_t places) : places_(places) {}

  void add(std::size_t place, double seconds) {
    if (levels_.empty()) make_levels();
    shortest_ = std::min(shortest_, seconds);
    for (std::vector<Siblings>& level : levels_) {
      double& node = level[place / width].seconds[place % width];
      if (node <= seconds) return;
      node = seconds;
      place /= width;
    }
  }

  void remove(std::size_t place) {
    if (place == last_found_.place) last_found_ = {};
    double least = absent;
    for (std::vector<Siblings>& level : levels_) {
      Siblings& siblings = level[place / width];
      if (siblings.seconds[place % width] == least) return;
      siblings.seconds[place % width] = least;
      for (const double seconds : siblings.seconds) least = std::min(least, seconds);
      place /= width;
    }
    shortest_ = least;
  }

  /// The earliest that would end by `end` if it started at `now`, which never goes back.
  [[nodiscard]] std::optional<std::size_t> first_ending_by(double now, double end) {
    if (now + shortest_ > end) return std::nullopt;
    // The jobs before the last one found were too long then, and have no more time now.
    if (end <= last_found_.end && now + last_found_.seconds <= end) return last_found_.place;
    std::size_t place = 0;
    for (const std::vector<Siblings>& level : std::views::reverse(levels_)) {
      unsigned in_time = 0;
      for (std::size_t i = 0; i < width; ++i)
        in_time |= (now + level[place].seconds[i] <= end ? 1U : 0U) << i;
      place = (place * width) + static_cast<std::size_t>(std::countr_zero(in_time));
    }
    last_found_ = {place, levels_.front()[place / width].seconds[place % width], end};
    return place;
  }

 private:
  static constexpr double absent = std::numeric_limits<double>::infinity();
  /// A node's children fill one cache line, since a long queue's time goes into fetching them.
  static constexpr std::size_t width = 8;

  struct alignas(width * sizeof(double)) Siblings {
    std::array<double, width> seconds;
  };

  struct Found {
    std::size_t place = 0;
    double seconds = absent;
    double end = 0;
  };

  void make_levels() {
    Siblings empty{};
    empty.seconds.fill(absent);
    for (std::size_t nodes = std::max<std::size_t>(places_, 2); nodes > 1; nodes = levels_.back().size())
      levels_.emplace_back((nodes + width - 1) / width, empty);
  }

  std::size_t places_;
  double shortest_ = absent;
  Found last_found_;
  std::vector<std::vector<Siblings>> levels_;  ///< From the leaves up.
};

}  // namespace gputco
