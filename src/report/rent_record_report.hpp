#pragma once

#include "analysis/vet/rent_record.hpp"
#include "report/report.hpp"

namespace gputco {

/// Sentences on the record's range, and on where the rent stands in it.
[[nodiscard]] std::string describe_record(const RentInRecord& record, std::string_view rent_name);
/// In a currency with so many units to the US dollar.
[[nodiscard]] LineChart record_chart(const RentInRecord& record, std::string rent_name,
                                     double exchange_rate = 1);
[[nodiscard]] Json record_data(const RentInRecord& record);

[[nodiscard]] Report rent_record_report(const RentRecord& record);

}  // namespace gputco
