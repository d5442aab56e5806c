#pragma once

#include "model/timeline/timeline.h"

namespace leaseline::report {

/// Every series on one grid of times. Scripts rely on the columns' names.
class Csv {
public:
    /// The timeline must outlive this, unchanged.
    Csv(const Timeline& timeline, Span range);

    QByteArray header() const;
    qint64 rowCount() const { return m_lastStep - m_firstStep + 1; }
    /// At most `count` rows, from this one on.
    QByteArray rows(qint64 first, qint64 count) const;

private:
    struct Column {
        QString name;
        const char* unit = "";
        const Series* series = nullptr;
    };

    const Point* pointIn(const Series& series, Instant time) const;
    QByteArray row(Instant time, const std::vector<Gap>& gaps, const Marks& marks) const;

    const Timeline& m_timeline;
    Duration m_step;
    qint64 m_firstStep;
    qint64 m_lastStep;
    Instant m_end;
    std::vector<Phase> m_phases;
    std::vector<Column> m_columns;
};

} // namespace leaseline::report
