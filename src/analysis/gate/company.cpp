#include "analysis/gate/company.hpp"

#include <fmt/format.h>

#include "base/strings.hpp"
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

/// A sum that may be too low is never held against a limit, unless the job allows that.
void doubt_sum(std::string_view code, const std::string& cause, const std::string& fix,
               const GateRequest& request, Company& company) {
  if (!request.company_limit.empty() && !is_among(code, request.allowed))
    throw InputError(request.company_limit_at, cause,
                     fmt::format("{}, or add them as they are with --allow {}", fix, code));
  warn(company.judgement.warnings, std::string(code), "In the company's total, " + cause + ".");
}

void find_common_currency(const std::vector<const PricedVersion*>& versions, const GateRequest& request,
                          Company& company) {
  const PricedVersion& first = *versions.front();
  const PricedVersion* other = first_unlike(versions, &PricedVersion::currency);
  if (other == nullptr) {
    company.currency = first.currency;
    return;
  }
  const std::string cause = fmt::format("{} in {} cannot be added to {} in {}", other->file,
                                        other->currency.code(), first.file, first.currency.code());
  if (!request.company_limit.empty())
    throw InputError(
        request.company_limit_at, cause,
        "state one `currency` in a file that they all extend, or check each currency's folder apart");
  warn(company.judgement.warnings, "unlike_currencies", "There is no company total: " + cause + ".");
}

void find_common_period(const std::vector<const PricedVersion*>& versions, const GateRequest& request,
                        Company& company) {
  const std::string fix = "state one `start` and one `horizon_months` in a file that they all extend";
  const PricedVersion& first = *versions.front();
  if (const PricedVersion* other = first_unlike(versions, &PricedVersion::horizon_months)) {
    doubt_sum(unlike_horizons,
              fmt::format("{} covers {}, and {} covers {}", other->file,
                          show_count(other->horizon_months, "month"), first.file, first.horizon_months),
              fix, request, company);
  } else {
    company.horizon_months = first.horizon_months;
  }
  const std::vector<const PricedVersion*> dated =
      filtered(versions, [](const PricedVersion* one) { return one->start.has_value(); });
  if (const PricedVersion* other = first_unlike(dated, &PricedVersion::start)) {
    doubt_sum(unlike_horizons,
              fmt::format("{} starts in {}, and {} in {}", other->file, other->start.value().month_text(),
                          dated.front()->file, dated.front()->start.value().month_text()),
              fix, request, company);
  }
}

void doubt_shared_amounts(const std::vector<SharedAmount>& shared, const GateRequest& request,
                          Company& company) {
  constexpr std::string_view code = "counted_twice";
  for (const auto& [what, understates] : shared) {
    const std::string cause = "each scenario that takes over " + what + " counts all of it";
    if (understates) {
      doubt_sum(code, cause, "give each team its own share", request, company);
    } else {
      warn(company.judgement.warnings, std::string(code),
           "In the company's total, " + cause + ". Give each team its own share.");
    }
  }
}

/// A scenario that is no longer checked may not be gone, and one that is new may be an old one under another
/// name.
void warn_of_scenarios_that_went(const std::vector<CheckedScenario>& scenarios, Warnings& warnings) {
  std::vector<std::string> gone;
  std::vector<std::string> fresh;
  for (const CheckedScenario& one : scenarios) {
    const std::string& file = one.latest().file;
    if (!one.now && file_exists(file)) {
      warn(warnings, "no_longer_checked",
           file + " was a scenario at the baseline. It still exists, but is no longer checked or counted.");
    } else if (!one.now) {
      gone.push_back(file);
    } else if (!one.before && first_with(one.judgement.checks, &Check::kind,
                                         Check::Kind::limit_without_baseline) != nullptr) {
      fresh.push_back(file);
    }
  }
  if (gone.empty() || fresh.empty()) return;
  warn(warnings, "possible_renaming",
       fmt::format("Deleted: {}. New: {}. If that is a renaming, its increase has not been judged: keep the "
                   "scenario's `name` when you rename its file.",
                   listed_briefly(gone, 3), listed_briefly(fresh, 3)));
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
          .only_warns = is_among(company_limit_name, request.warned) || is_among("all", request.warned) ||
                        is_among(company_limit_name, request.allowed),
          .note = without_total != nullptr ? without_total->file + " has no total" : ""};
}

}  // namespace

Company company_of(const std::vector<CheckedScenario>& scenarios, const std::vector<SharedAmount>& shared,
                   const GateRequest& request) {
  Company company{.judgement = {.warnings = request.warnings}};
  std::vector<const PricedVersion*> versions;
  for (const CheckedScenario& scenario : scenarios) {
    if (scenario.now) versions.push_back(&*scenario.now);
  }
  const std::vector<const PricedVersion*> alike =
      versions.empty() ? std::vector{&scenarios.front().latest()} : versions;
  find_common_currency(alike, request, company);
  if (company.currency) find_common_period(alike, request, company);
  doubt_shared_amounts(shared, request, company);
  warn_of_scenarios_that_went(scenarios, company.judgement.warnings);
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
