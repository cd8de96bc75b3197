#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "catalog/procurement.hpp"

namespace gputco {

/// The markets that have a record of their own. Contracts follow their provider's on-demand rents, and
/// marketplaces those of GPU clouds.
enum class RentKind : std::uint8_t { gpu_cloud, hyperscaler, spot };
inline constexpr std::array rent_kinds{RentKind::gpu_cloud, RentKind::hyperscaler, RentKind::spot};
[[nodiscard]] std::string_view name_of(RentKind kind);
/// Throws BadValue.
[[nodiscard]] RentKind parse_rent_kind(std::string_view text);
/// A provider of no known kind counts as a GPU cloud.
[[nodiscard]] RentKind rent_kind_of(std::string_view provider_kind, Procurement pricing);

}  // namespace gputco
