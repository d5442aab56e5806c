#include "model/timeline/storage/countlog.h"

#include <cmath>

namespace leaseline {

namespace {

constexpr size_t momentsToALandmark = 16;
constexpr quint8 moreFollows = 0x80;

quint64 readNumber(History<quint8>::Iterator& next)
{
    quint64 number = 0;
    for (int shift = 0;; shift += 7) {
        const quint8 byte = *next++;
        number |= quint64(byte % moreFollows) << shift;
        if (byte < moreFollows)
            return number;
    }
}

} // namespace

void CountLog::add(Instant time, size_t key, double count)
{
    // Nothing real comes near this in one interval.
    constexpr double largestCount = 1e9;
    if (!(count > 0))
        return;
    if (m_moments == 0 || m_time != time)
        beginMoment(time);
    // Steps up are odd, and steps down even.
    write(key >= m_key ? 2 * (key - m_key) + 1 : 2 * (m_key - key));
    write(quint64(std::llround(std::min(count, largestCount))));
    m_key = key;
    m_keyCount = std::max(m_keyCount, key + 1);
}

void CountLog::beginMoment(Instant time)
{
    if (m_moments++ % momentsToALandmark == 0) {
        m_landmarks.push_back({time, std::ssize(m_bytes)});
        m_time = time;
    }
    write(0);
    write(quint64((time - m_time).count()));
    m_time = time;
    m_key = 0;
}

void CountLog::write(quint64 number)
{
    for (; number >= moreFollows; number /= moreFollows)
        m_bytes.push_back(quint8(number | moreFollows));
    m_bytes.push_back(quint8(number));
}

std::vector<double> CountLog::sum(Span range) const
{
    std::vector<double> counts(m_keyCount);
    if (m_landmarks.empty())
        return counts;
    auto landmark = std::ranges::upper_bound(m_landmarks, range.from, {}, &Landmark::time);
    if (landmark != m_landmarks.begin())
        --landmark;
    Instant time;
    size_t key = 0;
    for (auto next = m_bytes.begin() + landmark->offset, end = m_bytes.end(); next != end;) {
        const quint64 step = readNumber(next);
        const quint64 number = readNumber(next);
        if (step == 0) {
            time = number == 0 ? (landmark++)->time : time + Duration(qint64(number));
            key = 0;
            if (time > range.to)
                break;
        } else {
            key = step % 2 == 1 ? key + step / 2 : key - step / 2;
            counts[key] += time > range.from ? double(number) : 0;
        }
    }
    return counts;
}

} // namespace leaseline
