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

/// Qt's own hash of bytes has only 32 bits on some processors, which 100,000 series would collide in.
inline quint64 hashOfText(std::string_view text)
{
    return std::hash<std::string_view>()(text);
}

/// The hashes of a series' labels can be added up in any order.
inline quint64 hashOfLabel(std::string_view name, std::string_view value)
{
    // Without the mixing, two labels that swap their values would give the same sum.
    constexpr quint64 oddConstant = 0x9e3779b97f4a7c15;
    const quint64 product = (hashOfText(name) * oddConstant + hashOfText(value)) * oddConstant;
    return (product ^ (product >> 32)) * oddConstant;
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

    quint64 hash() const
    {
        auto sum = hashOfText(viewOf(name));
        for (const auto& [key, value] : labels)
            sum += hashOfLabel(viewOf(key), viewOf(value));
        return sum;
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
