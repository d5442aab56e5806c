#pragma once

#include "model/report/formats/document.h"
#include "model/report/verdicts/figurepath.h"

#include <QJsonObject>

namespace leaseline::report {

/// Two runs, figure by figure.
class Comparison {
public:
    struct Run {
        /// Its file's name.
        QString name;
        std::shared_ptr<const Timeline> timeline;
        Span range;

        /// When the scheduler's first new leader in the range took over.
        std::optional<Instant> firstFailover() const;
    };

    explicit Comparison(std::array<Run, 2> runs);
    /// Short names for two files, which always differ.
    static std::array<QString, 2> namesOf(const std::array<QString, 2>& paths);

    const std::array<Run, 2>& runs() const { return m_runs; }
    /// A figure's name, its two values, and the second less the first.
    Document::Table table() const;
    QString title() const;
    Document toDocument() const;
    QString toText() const;
    /// Scripts rely on its keys.
    QJsonObject toJson() const;

private:
    struct Row {
        QString key;
        QString title;
        analysis::FigureUnit unit = analysis::FigureUnit::Count;
        std::array<FigureValue, 2> values;
        /// It is a figure of a failover, and that run is known to have had none.
        std::array<bool, 2> hadNoFailover{};

        /// None unless both are known exactly.
        std::optional<double> difference() const;
        /// Nothing where there is no difference to show.
        std::optional<QString> differenceText() const;
    };

    void addValuesOf(size_t side);

    std::array<Run, 2> m_runs;
    /// With only the scheduler's failovers. The other Leases' changes have no recovery figures, and would make the
    /// scheduler's unknown.
    std::array<analysis::Summary, 2> m_summaries;
    /// The whole summaries.
    std::array<QJsonObject, 2> m_json;
    std::vector<Row> m_rows;
};

} // namespace leaseline::report
