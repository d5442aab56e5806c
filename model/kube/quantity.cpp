#include "model/kube/quantity.h"

#include <QByteArrayView>

#include <array>
#include <cmath>

namespace leaseline::kube {

std::optional<double> parseQuantity(std::string_view text)
{
    struct Suffix {
        std::string_view name;
        double multiplier = 1;
        double divisor = 1;
    };
    static constexpr std::array<Suffix, 15> suffixes{{
        {"Ki", 0x1p10},
        {"Mi", 0x1p20},
        {"Gi", 0x1p30},
        {"Ti", 0x1p40},
        {"Pi", 0x1p50},
        {"Ei", 0x1p60},
        {"n", 1, 1e9},
        {"u", 1, 1e6},
        {"m", 1, 1e3},
        {"k", 1e3},
        {"M", 1e6},
        {"G", 1e9},
        {"T", 1e12},
        {"P", 1e15},
        {"E", 1e18},
    }};
    Suffix scale;
    for (const auto& suffix : suffixes) {
        if (text.ends_with(suffix.name))
            scale = suffix;
    }
    text.remove_suffix(scale.name.size());
    // A quantity has an exponent or a suffix, never both.
    if (text.find_first_not_of(scale.name.empty() ? "+-.0123456789eE" : "+-.0123456789") != std::string_view::npos)
        return std::nullopt;
    bool isNumber = false;
    const double value = QByteArrayView(text).toDouble(&isNumber) * scale.multiplier / scale.divisor;
    return isNumber && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

} // namespace leaseline::kube
