#pragma once

#include "model/base/result.h"
#include "model/metrics/scrape.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace leaseline::metrics {

/// A sample's value or a bucket's bound, `NaN` and `+Inf` included.
std::optional<double> parseNumber(std::string_view text);

inline constexpr size_t seriesLimit = 20'000;

using Filter = std::function<bool(std::string_view name)>;

/// Reads the Prometheus text format. Every line is checked, and each wanted sample goes to `keep`, which returns
/// how many series it now holds. An error gives a line number and never quotes the body.
std::optional<Error> forEachSample(std::string_view body, const Filter& wanted,
                                   const std::function<size_t(std::string_view series, double value)>& keep);

/// For a series that `forEachSample` gave.
SeriesKey keyOf(std::string_view series);

/// Turns one target's bodies into scrapes.
class ExpositionParser {
public:
    explicit ExpositionParser(Filter wanted)
        : m_wanted(std::move(wanted))
    {
    }

    Result<Scrape> parse(std::string_view body);

private:
    Filter m_wanted;
    /// The text of each kept series in the last body. While it repeats, no label is parsed again.
    std::vector<std::string> m_seriesTexts;
    std::shared_ptr<const Layout> m_layout = std::make_shared<Layout>();
};

} // namespace leaseline::metrics
