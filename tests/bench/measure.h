#pragma once

#include "model/base/times.h"

#include <QElapsedTimer>
#include <QTimer>

#include <functional>

/// Helpers that measure time and memory. They work only on Linux.
namespace leaseline::bench {

/// Prints a measurement.
void printMeasurement(const QString& name, double value, const char* unit);
/// Prints a measurement beside its target, and fails the benchmark if it is above the target.
void printAndCheck(const QString& name, double value, const char* unit, double target);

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

/// Handles events as they come. QTest::qWait sleeps between them, which would count as lag.
void runFor(Duration length);

/// A timer that should fire every millisecond shows how long this thread is held up, by its own work or by others'.
class Stalls {
public:
    /// The longest time and the most CPU time between two ticks, in milliseconds. They may come from different stalls.
    struct Longest {
        double wait = 0;
        double work = 0;
    };

    Stalls();
    /// The longest stall since the last call.
    Longest take() { return std::exchange(m_longest, {}); }

private:
    QTimer m_ticks;
    QElapsedTimer m_sinceTick;
    double m_cpuAtTick;
    Longest m_longest;
};

} // namespace leaseline::bench
