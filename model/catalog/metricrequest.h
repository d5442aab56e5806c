#pragma once

#include "model/base/result.h"
#include "model/catalog/metrics.h"

#include <QStringList>

namespace leaseline {

/// One `--metric COMPONENT:NAME`.
struct MetricRequest {
    static constexpr qsizetype mostRequests = 20;
    /// Of one metric, over all replicas of its component.
    static constexpr int mostLabelSets = 100;

    Source source = Source::Scheduler;
    /// As the user gave it, so a histogram's may have a suffix.
    QString name;

    /// The error says what is wrong with the text, and does not name the flag.
    static Result<MetricRequest> from(const QString& text);
    /// `COMPONENT:NAME`. It is the id of its lane, and starts the names of its CSV columns.
    QString id() const;

    bool operator==(const MetricRequest&) const = default;
};

/// As in a `# TYPE` line. Recordings store it by number, so new values go at the end.
enum class DeclaredType { Untyped, Gauge, Counter, Histogram, Summary };

DeclaredType declaredTypeNamed(std::string_view word);
QString nameOf(DeclaredType type);

/// A metric as its component declares it. A histogram or a summary has series whose names add a suffix.
struct MetricFamily {
    QByteArray name;
    DeclaredType type = DeclaredType::Untyped;

    bool hasSuffixes() const { return type == DeclaredType::Histogram || type == DeclaredType::Summary; }
    /// Whether that is its own name, or the name of some of its series.
    bool isCalled(std::string_view text) const;
    /// The names of the series that are recorded. The last has one series for each label set.
    std::vector<QByteArray> recordedNames() const;

    bool operator==(const MetricFamily&) const = default;
};

/// What one replica, or one store, has under a name that was asked for.
struct MetricOffer {
    /// It may be a request to another component.
    MetricRequest request;
    /// Nothing if it has no such metric.
    std::optional<MetricFamily> family;
    /// How many label sets it has, and how many of them found no room.
    int labelSets = 0;
    int labelSetsLeftOut = 0;
    /// If it has no such metric: the most similar names that it has.
    QStringList nearestNames;
    /// Why the metric could not be read, if that is so.
    QString problem;

    bool operator==(const MetricOffer&) const = default;
};

/// The three that are most like `name`, the nearest first.
QStringList namesNearest(const QString& name, QStringList candidates);

} // namespace leaseline
