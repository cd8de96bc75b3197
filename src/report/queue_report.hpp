#pragma once

#include "analysis/shared_cluster/queue.hpp"
#include "report/report.hpp"

namespace gputco {

/// People are shown a few telling sizes, unless `lists_every_size`.
[[nodiscard]] Report queue_report(const QueueStudy& study, bool lists_every_size);

}  // namespace gputco
