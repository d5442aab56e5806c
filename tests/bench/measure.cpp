#include "tests/bench/measure.h"

#include "tests/support/suite.h"

#include <QDir>
#include <QEventLoop>
#include <QRegularExpression>

#include <ctime>
#include <numeric>

namespace leaseline::bench {

namespace {

double cpuSecondsOf(clockid_t clock)
{
    timespec used{};
    if (clock_gettime(clock, &used) != 0)
        qFatal("A CPU clock can't be read");
    return double(used.tv_sec) + double(used.tv_nsec) / 1e9;
}

} // namespace

void printMeasurement(const QString& name, double value, const char* unit)
{
    std::printf("%-72s %9.4g %s\n", qPrintable(name), value, unit);
    std::fflush(stdout);
}

void printAndCheck(const QString& name, double value, const char* unit, double target)
{
    printMeasurement(
        name, value,
        qPrintable(
            QString("%1  (at most %2: %3)").arg(unit, QString::number(target), value <= target ? "met" : "MISSED")));
    if (!(value <= target))
        QTest::qFail(qPrintable(name + " misses its target"), __FILE__, __LINE__);
}

double millisecondsOf(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return double(timer.nsecsElapsed()) / 1e6;
}

double meanOf(const std::vector<double>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / double(values.size());
}

ProcessUse useOf(qint64 pid)
{
    const QDir folder(QString("/proc/%1").arg(pid));
    const QString status = test::readFile(folder.filePath("status"));
    const auto field = [&](const QString& name) {
        return QRegularExpression(name + ":\\s*(\\d+)").match(status).captured(1).toInt();
    };
    clockid_t clock = 0;
    if (clock_getcpuclockid(pid_t(pid), &clock) != 0)
        qFatal("Process %lld is gone", pid);
    const auto descriptors = QDir(folder.filePath("fd")).entryInfoList(QDir::System | QDir::Files);
    return {cpuSecondsOf(clock),
            field("VmRSS") / 1024.0,
            field("VmHWM") / 1024.0,
            field("RssAnon") * 1024.0 / 1e6,
            field("Threads"),
            int(std::ranges::count_if(descriptors,
                                      [](const QFileInfo& each) { return each.symLinkTarget().contains("socket:"); }))};
}

ProcessUse ownUse()
{
    return useOf(QCoreApplication::applicationPid());
}

void runFor(Duration length)
{
    QEventLoop loop;
    QTimer::singleShot(toTimeout(length), &loop, &QEventLoop::quit);
    loop.exec();
}

Stalls::Stalls()
    : m_cpuAtTick(cpuSecondsOf(CLOCK_THREAD_CPUTIME_ID))
{
    QObject::connect(&m_ticks, &QTimer::timeout, [this] {
        const double cpu = cpuSecondsOf(CLOCK_THREAD_CPUTIME_ID);
        m_longest.work = std::max(m_longest.work, 1000 * (cpu - std::exchange(m_cpuAtTick, cpu)));
        m_longest.wait = std::max(m_longest.wait, double(m_sinceTick.restart()));
    });
    m_ticks.setTimerType(Qt::PreciseTimer);
    m_sinceTick.start();
    m_ticks.start(1ms);
}

} // namespace leaseline::bench
