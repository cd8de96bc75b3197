#pragma once

#include <string>

#include "analysis/compare/matchup.hpp"
#include "report/blocks.hpp"
#include "report/json.hpp"
#include "report/names.hpp"

// Wording and JSON fragments that several reports share.
namespace gputco {

/// "3 years", "18 months".
[[nodiscard]] std::string show_span(int months);
/// "H100" for H100-SXM, as people say it.
[[nodiscard]] std::string short_gpu_name(std::string_view id);
/// What follows the price of the option's hardware: "a node", or "each" for a single card or device.
[[nodiscard]] std::string_view per_node(const Option& option);
/// Whether its rent is the catalog's median of published contracts.
[[nodiscard]] bool has_typical_price(const Option& option);
/// "at GPU clouds", "on spot".
[[nodiscard]] std::string_view describe_market(RentKind kind);
/// A sentence on the discount rate and on tax.
[[nodiscard]] std::string describe_discounting(const Section& top);
/// The scenario's name, or a general title.
[[nodiscard]] std::string title_of(const Case& resolved);
/// A sentence on when A has paid back against B.
[[nodiscard]] std::string describe_payback(const Case& resolved, const PaybackResult& result);
/// The axes for what is spent so far in each month, without any line.
[[nodiscard]] LineChart chart_of_spending(const Calendar& calendar);
/// What each of the two has spent so far, month by month.
[[nodiscard]] LineChart payback_chart(const PaybackResult& result, const Calendar& calendar);

/// From pairs of a file and a remark on it: each remark once, after the files that it is about.
[[nodiscard]] std::vector<std::string> each_once_with_files(
    const std::vector<std::pair<std::string, std::string>>& remarks);
/// "+$1,200"; null for no change.
[[nodiscard]] Json signed_amount(double amount, const Currency& currency);

/// A caution for a result on two options, or nothing where there are no more.
[[nodiscard]] std::string two_of_many(const Case& resolved);

[[nodiscard]] Json value_data(const Setting& setting);
[[nodiscard]] Json origin_data(const Origin& origin);
[[nodiscard]] Json date_data(const Origin& origin);
/// "2027-01", or null without a start.
[[nodiscard]] Json start_data(const Calendar& calendar);
/// Null for none.
[[nodiscard]] Json name_data(const Option* option);
/// Null for a number without a unit.
[[nodiscard]] Json unit_data(std::string_view unit, const Currency& currency);

}  // namespace gputco
