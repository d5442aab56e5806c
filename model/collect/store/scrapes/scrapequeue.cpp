#include "model/collect/store/scrapes/scrapequeue.h"

#include "model/catalog/scrapeindex.h"

#include <QSet>

namespace leaseline::prometheus {

namespace {

/// In an answer's JSON, with the labels that kube-prometheus-stack gives.
constexpr qint64 bytesPerSeries = 400;
constexpr qint64 bytesPerSample = 28;

} // namespace

ScrapeQueue::ScrapeQueue(const ComponentSeries& series, Requests& requests)
    : m_series(series)
    , m_requests(requests)
{
}

bool ScrapeQueue::isOfKnownProcess(const Entry& entry) const
{
    return entry.outcome.copy == m_copy
           && (!entry.processStart || !m_processStart
               || std::abs(*entry.processStart - *m_processStart) <= catalog::startTolerance);
}

std::optional<qint64> ScrapeQueue::bytesFor(Duration length) const
{
    if (!m_seriesCount)
        return std::nullopt;
    return *m_seriesCount * (bytesPerSeries + bytesPerSample * (1 + length / (m_interval > 0s ? m_interval : 1s)));
}

std::optional<ScrapeQueue::Piece> ScrapeQueue::nextPiece(WallTime until, qint64 bytes) const
{
    const auto first = std::ranges::find_if(entries, &Entry::needsSamples);
    if (first == entries.end() || first->outcome.time > until)
        return std::nullopt;
    Piece piece{first->outcome.copy, first->outcome.time, first->outcome.time};
    if (!isOfKnownProcess(*first)) {
        piece.selection = m_names.probe();
        piece.isProbe = true;
        return piece;
    }
    piece.selection.names = m_names.toAskFor() + m_requests.seriesNames();
    for (auto entry = first; entry != entries.end() && entry->outcome.time <= until; ++entry) {
        if (!entry->needsSamples)
            continue;
        const auto size = bytesFor(entry->outcome.time - piece.first);
        if (!isOfKnownProcess(*entry) || !size || *size > bytes)
            break;
        piece.last = entry->outcome.time;
    }
    return piece;
}

void ScrapeQueue::take(const Piece& piece, const std::vector<const TimeSeries*>& series, bool isPartial)
{
    if (piece.isProbe) {
        m_copy = piece.copy;
        m_processStart = std::ranges::find_if(entries, &Entry::needsSamples)->processStart;
        // An answer that may lack the newest name must not settle on an older one.
        m_names.learn(isPartial ? std::vector<const TimeSeries*>() : series);
        return;
    }

    // The answer may be for other replicas too, and so have more names and a longer time than this piece.
    const auto among = [](const std::vector<const TimeSeries*>& all, const QStringList& names) {
        const QSet<QString> wanted(names.begin(), names.end());
        std::vector<const TimeSeries*> some;
        std::ranges::copy_if(all, std::back_inserter(some),
                             [&](const auto* each) { return wanted.contains(each->name()); });
        return some;
    };
    auto asked = among(series, piece.selection.names);
    std::erase_if(asked, [&](const TimeSeries* each) {
        return each->samples.back().time < piece.first || each->samples.front().time > piece.last;
    });
    m_seriesCount = std::ssize(asked);
    auto names = m_names;
    names.learn(asked);
    if (!isPartial)
        m_names = names;

    KeyedSeries keyed;
    for (const auto* each : among(asked, names.toAskFor())) {
        if (auto key = m_series.keyOf(*each))
            keyed[std::move(*key)].push_back(each);
    }
    const auto requested = m_requests.find(piece.copy, among(asked, m_requests.seriesNames()));
    for (auto& entry : entries) {
        if (entry.outcome.time > piece.last || !std::exchange(entry.needsSamples, false))
            continue;
        m_interval = entry.outcome.interval;
        entry.hasTooManySeries = keyed.size() > m_series.recorded().seriesLimit();
        auto extra = sumsAt(requested.series, entry.outcome.time, m_requested).scrape;
        if (entry.hasTooManySeries || (isPartial && extra.values.size() < m_requested.values.size()))
            continue;
        if (auto scrape = m_assembler.scrapeAt(keyed, entry.outcome.time, isPartial)) {
            m_requested = std::move(extra);
            entry.scrape = m_joiner.join(std::move(*scrape), m_requested);
            entry.offers = requested.offers;
        }
    }
}

} // namespace leaseline::prometheus
