#pragma once

#include "analysis/shared_cluster/queue.hpp"
#include "report/blocks.hpp"

// The sentences of `queue`.
namespace gputco {

/// The size that the verdict is about: the least within the limit on waits, or else the knee, or else the
/// largest.
[[nodiscard]] const QueuedSize& featured_size(const QueueStudy& study);
[[nodiscard]] std::string queue_verdict(const QueueStudy& study);
/// How far the replay of the log's own cluster lies from its real waits.
[[nodiscard]] std::string describe_trust(const Waits& logged, const Waits& replayed);
[[nodiscard]] Bullets queue_notes(const QueueStudy& study);

}  // namespace gputco
