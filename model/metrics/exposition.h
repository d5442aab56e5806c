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

/// For one scrape, after its labels are reduced.
inline constexpr size_t seriesLimit = 20'000;

/// Turns one target's bodies, in the Prometheus text format, into scrapes.
class ExpositionParser {
public:
    /// Whether to keep the series of this name.
    using Filter = std::function<bool(std::string_view name)>;
    /// Gives the key to keep a series under, or nothing to drop it. Series that get the same key are added up.
    using Reducer = std::function<std::optional<SeriesKey>(SeriesKey)>;

    ExpositionParser(Filter wanted, Reducer reduce)
        : m_wanted(std::move(wanted))
        , m_reduce(std::move(reduce))
    {
    }

    /// Every line is checked, wanted or not. An error gives a line number, and never quotes the body.
    Result<Scrape> parse(std::string_view body);

private:
    /// A wanted sample of the last body.
    struct KnownSample {
        /// Of its name and labels as they were written.
        size_t textHash = 0;
        /// Where in the layout it is added, unless it is dropped.
        std::optional<quint32> position;
    };

    /// Most bodies have the same series as the one before, and then no label needs to be parsed.
    std::optional<Scrape> parseAsBefore(std::string_view body) const;
    Result<Scrape> parseAnew(std::string_view body);

    Filter m_wanted;
    Reducer m_reduce;
    std::vector<KnownSample> m_known;
    std::shared_ptr<const Layout> m_layout = std::make_shared<Layout>();
};

} // namespace leaseline::metrics
