#pragma once

#include "model/metrics/scrape.h"

namespace leaseline::metrics {

/// Makes one scrape of two. The results share a layout for as long as both parts keep theirs.
class ScrapeJoiner {
public:
    Scrape join(Scrape first, const Scrape& second)
    {
        if (second.values.empty())
            return first;
        if (first.layout != m_first || second.layout != m_second) {
            m_first = first.layout;
            m_second = second.layout;
            Layout joined;
            joined.reserve(m_first->size() + m_second->size());
            joined.insert(joined.end(), m_first->begin(), m_first->end());
            joined.insert(joined.end(), m_second->begin(), m_second->end());
            m_joined = std::make_shared<Layout>(std::move(joined));
        }
        first.layout = m_joined;
        first.values.insert(first.values.end(), second.values.begin(), second.values.end());
        return first;
    }

private:
    std::shared_ptr<const Layout> m_first;
    std::shared_ptr<const Layout> m_second;
    std::shared_ptr<const Layout> m_joined;
};

} // namespace leaseline::metrics
