#pragma once

#include "model/metrics/scrape.h"

#include <QSet>

namespace leaseline::metrics {

/// Lets equal names and label values share their bytes. An API server's thousands of series have only a few hundred
/// different ones.
class StringPool {
public:
    void share(SeriesKey& key)
    {
        share(key.name);
        for (auto& [name, value] : key.labels) {
            share(name);
            share(value);
        }
        key.labels.shrink_to_fit();
    }

    /// Forgets the strings that no key uses any more.
    void prune()
    {
        m_strings.removeIf([](const QByteArray& text) { return text.isDetached(); });
    }

private:
    void share(QByteArray& text) { text = *m_strings.insert(text); }

    QSet<QByteArray> m_strings;
};

} // namespace leaseline::metrics
