#pragma once

#include "model/analysis/figures/catalog.h"

namespace leaseline::report {

enum class Better { Lower, Higher, Neither };

/// A figure that `compare` shows.
struct ComparedFigure {
    /// In `compare --json`. Scripts rely on it.
    QString key;
    /// As `--require` would name it.
    QString path;
    QString title;
    analysis::FigureUnit unit = analysis::FigureUnit::Count;
    Better better = Better::Lower;
    /// Runs that are alike differ by up to this much, however small the figure is.
    double jitter = 0;
    /// It is of the scheduler's failovers alone.
    bool isOfFailovers = false;
    /// A run without a failover has no value for it.
    bool needsAFailover = false;
};

/// In the order in which people read them.
const std::vector<ComparedFigure>& comparedFigures();

/// The title and the unit of the figure that a requirement names in this way, if it has a title.
std::optional<std::pair<QString, analysis::FigureUnit>> titleAndUnitOf(const QString& path);

} // namespace leaseline::report
