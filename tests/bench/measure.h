#pragma once

#include "model/base/times.h"

#include <functional>

/// Measuring, on Linux.
namespace leaseline::bench {

/// Prints a figure.
void tell(const QString& name, double value, const char* unit);
/// Prints it beside its target, and fails the benchmark if it is above that.
void tellAtMost(const QString& name, double value, const char* unit, double target);

double millisecondsOf(const std::function<void()>& work);
double meanOf(const std::vector<double>& values);

struct ProcessUse {
    double cpuSeconds = 0;
    double residentMebibytes = 0;
    double peakMebibytes = 0;
    /// Resident, in millions of bytes, without the pages of libraries, which the system drops as it pleases. It
    /// includes what the allocator keeps and does not use.
    double ownMegabytes = 0;
    int threads = 0;
    int sockets = 0;
};
ProcessUse useOf(qint64 pid);
ProcessUse ownUse();

} // namespace leaseline::bench
