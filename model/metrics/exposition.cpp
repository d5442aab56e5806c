#include "model/metrics/exposition.h"

#include <QLocale>

#include <algorithm>

namespace leaseline::metrics {

ExpositionParser::ExpositionParser(Selection selection, size_t mostSeries)
    : m_selection(std::move(selection))
    , m_mostSeries(mostSeries)
{
}

void ExpositionParser::begin()
{
    m_reader = {};
    m_builder.begin();
    for (auto& [text, name] : m_names)
        name.hasSeries = name.isSkipped = false;
}

bool ExpositionParser::beginName(std::string_view name)
{
    if (!m_selection.wanted(name))
        return false;
    const auto [entry, isNew] = m_names.try_emplace(std::string(name));
    m_currentName = &entry->second;
    if (isNew && m_selection.replacedBy)
        m_currentName->replacedBy = m_selection.replacedBy(name);
    // The replacement may come later in the body, so the last scrape is the best guess at whether it will.
    m_currentName->isSkipped =
        hasReplacement(*m_currentName, &Name::hasSeries) || hasReplacement(*m_currentName, &Name::isInLastScrape);
    return !m_currentName->isSkipped;
}

std::optional<Error> ExpositionParser::addSample(const Sample& sample)
{
    const auto outcome = m_builder.add(sample.identity, sample.value, [&] { return m_selection.reduce(sample.key()); });
    if (outcome == ScrapeBuilder::Outcome::SeenBefore)
        return Error{"the body gives a series twice"};
    if (m_builder.seriesCount() > m_mostSeries)
        return Error{QString("the body has more than the limit of %1 wanted series")
                         .arg(QLocale(QLocale::English).toString(quint64(m_mostSeries)))};
    m_currentName->hasSeries = m_currentName->hasSeries || outcome == ScrapeBuilder::Outcome::Added;
    return std::nullopt;
}

bool ExpositionParser::hasReplacement(const Name& name, bool Name::*flag) const
{
    return std::ranges::any_of(name.replacedBy, [&](const std::string& other) {
        const auto found = m_names.find(other);
        return found != m_names.end() && found->second.*flag;
    });
}

Result<std::optional<Scrape>> ExpositionParser::finish()
{
    if (const auto error = m_reader.finish())
        return *error;
    const bool skippedTooMuch = std::ranges::any_of(m_names, [this](const auto& entry) {
        return entry.second.isSkipped && !hasReplacement(entry.second, &Name::hasSeries);
    });
    for (auto& [text, name] : m_names)
        name.isInLastScrape = name.hasSeries && !skippedTooMuch;
    if (skippedTooMuch)
        return std::optional<Scrape>();
    return std::optional(m_builder.finish([this](std::string_view name) {
        const auto found = m_names.find(name);
        return found == m_names.end() || !hasReplacement(found->second, &Name::hasSeries);
    }));
}

Result<Scrape> ExpositionParser::parse(std::string_view body)
{
    begin();
    if (const auto error = feed(body))
        return *error;
    auto scrape = finish();
    if (!scrape)
        return scrape.error();
    return *scrape ? std::move(**scrape) : parse(body);
}

} // namespace leaseline::metrics
