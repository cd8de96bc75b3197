#include "analysis/gate/company.hpp"

#include <fmt/format.h>

#include "scenario/values.hpp"
#include "text/scalars.hpp"

namespace gputco {
namespace {

constexpr std::string_view unlike_horizons = "unlike_horizons";

template <typename Member>
const PricedVersion* first_unlike(const std::vector<const PricedVersion*>& versions, Member member) {
  const auto found = std::ranges::find_if(
      versions, [&](const PricedVersion* one) { return one->*member != versions.front()->*member; });
  return found != versions.end() ? *found : nullptr;
}

/// Finds the currency and the horizon that the versions share.
void require_likeness(const std::vector<const PricedVersion*>& versions, const GateRequest& request,
                      Company& company) {
  const auto remark = [&](std::string_view code, const std::string& cause, const std::string& fix,
                          bool is_fatal) {
    if (is_fatal && !request.company_limit.empty()) throw InputError(request.company_limit_at, cause, fix);
    warn(company.judgement.warnings, std::string(code), "In the company's total, " + cause + ".");
  };
  const PricedVersion& first = *versions.front();
  if (const PricedVersion* other = first_unlike(versions, &PricedVersion::currency)) {
    remark("unlike_currencies",
           fmt::format("{} in {} cannot be added to {} in {}", other->file, other->currency.code(),
                       first.file, first.currency.code()),
           "state one `currency` in a file that they all extend, or check each currency's folder apart",
           true);
    return;
  }
  company.currency = first.currency;
  if (const PricedVersion* other = first_unlike(versions, &PricedVersion::horizon_months)) {
    remark(unlike_horizons,
           fmt::format("{} covers {}, and {} covers {}", other->file,
                       show_count(other->horizon_months, "month"), first.file, first.horizon_months),
           "state one `horizon_months` in a file that they all extend, or add them as they are with --allow "
           "unlike_horizons",
           !is_among(unlike_horizons, request.allowed));
    return;
  }
  company.horizon_months = first.horizon_months;
}

Check check_of_total(const Company& company, const PricedVersion* without_total, const GateRequest& request) {
  const double limit = read_at(request.company_limit_at, [&] {
    return parse_setting("budget.max_total", request.company_limit, company.currency.value_or(Currency()))
        .number();
  });
  return {.name = std::string(company_limit_name),
          .unit = "$",
          .limit = limit,
          .actual = company.total,
          .passed = company.total && is_within_limit(*company.total, limit),
          .only_warns = is_among(company_limit_name, request.warned) || is_among("all", request.warned),
          .note = without_total != nullptr ? without_total->file + " has no total" : ""};
}

}  // namespace

Company company_of(const std::vector<CheckedScenario>& scenarios, const GateRequest& request) {
  Company company{.judgement = {.warnings = request.warnings}};
  std::vector<const PricedVersion*> versions;
  for (const CheckedScenario& scenario : scenarios) {
    if (scenario.now) versions.push_back(&*scenario.now);
  }
  require_likeness(versions.empty() ? std::vector{&scenarios.front().latest()} : versions, request, company);
  const PricedVersion* without_total = nullptr;
  double total = 0;
  for (const PricedVersion* version : versions) {
    total += version->total.value_or(0);
    if (!version->total) without_total = version;
  }
  if (company.currency && without_total == nullptr) company.total = total;
  const auto has_like_change = [&](const CheckedScenario& one) {
    return one.change() && one.latest().currency == company.currency;
  };
  if (!request.baseline_ref.empty() && std::ranges::all_of(scenarios, has_like_change)) {
    company.change = 0;
    for (const CheckedScenario& scenario : scenarios) *company.change += scenario.change().value_or(0);
  }
  if (!request.company_limit.empty())
    company.judgement.checks.push_back(check_of_total(company, without_total, request));
  if (request.is_strict) company.judgement.make_strict(request.allowed, {});
  return company;
}

}  // namespace gputco
