#pragma once

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <vector>

namespace gputco {

/// The waiting jobs of one size, by their place in the order of arrival. A binary tree holds the shortest
/// duration under each node, so that backfilling takes a logarithmic time however long the queue is.
class WaitingJobs {
 public:
  explicit WaitingJobs(std::size_t places) : leaves_(std::bit_ceil(std::max<std::size_t>(places, 1))) {}

  void add(std::size_t place, double seconds) {
    if (shortest_.empty()) shortest_.assign(2 * leaves_, absent);
    for (std::size_t node = leaves_ + place; node > 0 && seconds < shortest_[node]; node /= 2)
      shortest_[node] = seconds;
  }

  void remove(std::size_t place) {
    double least = absent;
    for (std::size_t node = leaves_ + place; node > 0 && shortest_[node] != least; node /= 2) {
      shortest_[node] = least;
      least = std::min(least, shortest_[node ^ 1U]);
    }
  }

  /// The earliest that would end by `end` if it started at `now`.
  [[nodiscard]] std::optional<std::size_t> first_ending_by(double now, double end) const {
    if (shortest_.empty() || now + shortest_[1] > end) return std::nullopt;
    std::size_t node = 1;
    while (node < leaves_) node = (2 * node) + (now + shortest_[2 * node] > end ? 1 : 0);
    return node - leaves_;
  }

 private:
  static constexpr double absent = std::numeric_limits<double>::infinity();

  std::size_t leaves_;
  std::vector<double> shortest_;  ///< The root is at 1, and the leaves follow the inner nodes.
};

}  // namespace gputco
