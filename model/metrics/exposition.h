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

/// Reads the Prometheus text format. Every line is checked, and only the wanted series are kept.
class ExpositionParser {
public:
    static constexpr size_t seriesLimit = 20'000;
    static constexpr size_t seriesBytesLimit = 4096;

    using Filter = std::function<bool(std::string_view name)>;

    explicit ExpositionParser(Filter wanted)
        : m_wanted(std::move(wanted))
    {
    }

    /// An error gives a line number and never quotes the body.
    Result<Scrape> parse(std::string_view body);

private:
    Filter m_wanted;
    /// The text of each kept series in the last body. While it repeats, no label is parsed again.
    std::vector<std::string> m_seriesTexts;
    std::shared_ptr<const Layout> m_layout = std::make_shared<Layout>();
};

} // namespace leaseline::metrics
