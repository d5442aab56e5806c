#pragma once

#include "model/metrics/expositionreader.h"
#include "model/metrics/scrapebuilder.h"

#include <map>

namespace leaseline::metrics {

/// For one scrape, after its labels are reduced.
inline constexpr size_t seriesLimit = 20'000;

/// Which series of a body to keep.
struct Selection {
    /// Whether to keep the series of this name.
    std::function<bool(std::string_view name)> wanted;
    /// Gives the key to keep a series under, or nothing to drop it. Series that get the same key are added up. It must
    /// always give the same for one series.
    std::function<std::optional<SeriesKey>(SeriesKey)> reduce;
    /// Optional. The series of this name are left out of a scrape that has series of any of the names returned.
    std::function<std::vector<std::string>(std::string_view name)> replacedBy;
};

/// Turns one target's bodies, in the Prometheus text format, into scrapes. It takes a body in pieces and never holds
/// it.
class ExpositionParser final : private ExpositionReader::Listener {
public:
    explicit ExpositionParser(Selection selection, size_t mostSeries = seriesLimit);

    /// Starts a body, and drops one that was not finished.
    void begin();
    /// An error gives a line number, and never quotes the body. After one, call `begin`.
    std::optional<Error> feed(std::string_view piece) { return m_reader.feed(piece, *this); }
    /// Gives no scrape if the body must be read again, which never happens twice in a row. That is when a name was
    /// skipped because the last body had its replacement, and this one has turned out not to.
    Result<std::optional<Scrape>> finish();

    /// For a body that is at hand.
    Result<Scrape> parse(std::string_view body);

private:
    /// What is known of one wanted name.
    struct Name {
        std::vector<std::string> replacedBy;
        bool isInLastScrape = false;
        bool hasSeries = false;
        bool isSkipped = false;
    };

    bool beginName(std::string_view name) override;
    std::optional<Error> addSample(const Sample& sample) override;
    void declareType(std::string_view /*name*/, std::string_view /*type*/) override {}
    /// Whether any name that replaces this one has that flag.
    bool hasReplacement(const Name& name, bool Name::*flag) const;

    Selection m_selection;
    size_t m_mostSeries;
    ExpositionReader m_reader;
    ScrapeBuilder m_builder;
    std::map<std::string, Name, std::less<>> m_names;
    Name* m_currentName = nullptr;
};

} // namespace leaseline::metrics
