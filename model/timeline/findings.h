#pragma once

#include "model/base/times.h"

#include <QStringList>

namespace leaseline {

struct Finding {
    QString id;
    QString target;
    Span span;
    QString title;
    QString message;
    QString nextStep;
    QStringList subjects;
    /// When it was first reported.
    Instant raised;
};

} // namespace leaseline
