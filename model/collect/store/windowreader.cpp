#include "model/collect/store/windowreader.h"

namespace leaseline::collect {

namespace {

constexpr Duration longestWindow = 1h;
/// Each retry asks for half as long a window.
constexpr int triesPerWindow = 4;
constexpr int mostWindowsLostInARow = 3;

} // namespace

WindowReader::WindowReader(Plan plan)
    : m_plan(std::move(plan))
    , m_after(m_plan.start)
    , m_until(m_plan.start)
    , m_doneUntil(m_plan.start)
    , m_longest(longestWindow)
{
    m_retry.setSingleShot(true);
    QObject::connect(&m_retry, &QTimer::timeout, [this] { read(); });
}

void WindowReader::readNext()
{
    m_isReading = true;
    m_failures = 0;
    m_after = m_doneUntil;
    if (m_after >= m_plan.from)
        m_until = std::min(m_plan.to, m_after + std::min(m_longest, m_plan.length()));
    else
        m_until = m_plan.splitsLookBack ? std::min(m_plan.from, m_after + m_longest) : m_plan.from;
    read();
}

void WindowReader::read()
{
    m_plan.read(m_after, m_until, [this](Outcome result) {
        if (!result) {
            fail(result.error());
            return;
        }
        m_windowsLostInARow = 0;
        finish(std::move(result), m_until);
    });
}

void WindowReader::fail(const kube::Failure& failure)
{
    // If the store is busy, or limits the size of its answers, a shorter window may succeed.
    const bool mayPass = failure.fault == kube::Fault::Timeout || failure.status == 422 || failure.status == 429
                         || failure.status >= 500 || failure.tooLarge
                         || (m_after >= m_plan.from && failure.fault == kube::Fault::Unreachable);
    if (!mayPass || ++m_failures >= triesPerWindow || m_windowsLostInARow > 0) {
        finish(failure, mayPass && ++m_windowsLostInARow < mostWindowsLostInARow ? m_until : m_plan.to);
        return;
    }
    if (m_after >= m_plan.from || m_plan.splitsLookBack) {
        m_longest = std::max<Duration>(std::chrono::floor<std::chrono::seconds>((m_until - m_after) / 2), 1s);
        m_until = std::min(m_until, m_after + m_longest);
    }
    m_retry.start(toTimeout(std::clamp<Duration>(failure.retryAfter, 500ms, 1min)));
}

void WindowReader::finish(Outcome result, WallTime doneUntil)
{
    outcome = std::move(result);
    m_doneUntil = doneUntil;
    m_isReading = false;
    m_plan.done();
}

} // namespace leaseline::collect
