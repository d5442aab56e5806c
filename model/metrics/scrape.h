#pragma once

#include <QByteArray>

#include <memory>
#include <string_view>
#include <vector>

namespace leaseline::metrics {

inline std::string_view viewOf(const QByteArray& bytes)
{
    return {bytes.constData(), size_t(bytes.size())};
}

struct Label {
    QByteArray name;
    QByteArray value;

    bool operator==(const Label&) const = default;
    bool operator<(const Label& other) const { return std::tie(name, value) < std::tie(other.name, other.value); }
};

struct SeriesKey {
    QByteArray name;
    /// Sorted by name.
    std::vector<Label> labels;

    /// Empty if the label is absent, as in Prometheus.
    QByteArray label(QByteArrayView wanted) const
    {
        for (const auto& [key, value] : labels) {
            if (key == wanted)
                return value;
        }
        return {};
    }

    bool operator==(const SeriesKey&) const = default;
    bool operator<(const SeriesKey& other) const
    {
        return name != other.name ? name < other.name
                                  : std::ranges::lexicographical_compare(labels, other.labels, std::less());
    }
};

using Layout = std::vector<SeriesKey>;

/// The samples of one `/metrics` body. Scrapes with the same series share one layout, so whatever is worked out
/// from it can be kept for as long as the pointer stays the same.
struct Scrape {
    std::shared_ptr<const Layout> layout = std::make_shared<Layout>();
    /// One for each series of the layout.
    std::vector<double> values;
};

} // namespace leaseline::metrics
