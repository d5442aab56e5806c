#include "model/recording/chunk.h"
#include "model/recording/fields.h"

#include <QCborStreamWriter>

#include <bit>
#include <cmath>

namespace leaseline::recording {

namespace {

bool isWhole(double value)
{
    return std::abs(value) < 0x1p50 && value == std::trunc(value) && !(value == 0 && std::signbit(value));
}

class FieldWriter {
public:
    FieldWriter(QByteArray& bytes, const Observation& observation, ChunkState& state)
        : m_cbor(&bytes)
        , m_observation(observation)
        , m_state(state)
    {
    }

    template <typename... Values>
    void writeArray(const Values&... values)
    {
        m_cbor.startArray(sizeof...(values));
        (write(values), ...);
        m_cbor.endArray();
    }

private:
    void write(bool value) { m_cbor.append(value); }
    void write(int value) { m_cbor.append(value); }
    void write(qint64 value) { m_cbor.append(value); }
    void write(double value) { m_cbor.append(value); }
    void write(const QString& value) { m_cbor.append(value); }
    void write(const QByteArray& value) { m_cbor.append(value); }
    void write(Duration value) { write(qint64(value.count())); }
    void write(Instant value) { write(m_observation.time - value); }
    void write(WallTime value) { write(value.time_since_epoch()); }

    template <typename Value>
    void write(const std::optional<Value>& value)
    {
        value ? write(*value) : m_cbor.appendNull();
    }

    template <typename Value>
    void write(const Value& value)
    {
        if constexpr (std::is_enum_v<Value>) {
            write(int(value));
        } else if constexpr (std::ranges::range<Value>) {
            m_cbor.startArray(quint64(value.size()));
            for (const auto& item : value)
                write(item);
            m_cbor.endArray();
        } else {
            std::apply([this](const auto&... field) { this->writeArray(field...); }, fields(value));
        }
    }

    /// Only what differs from the target's last scrape. Cumulative buckets rise together, so one increase
    /// often serves a run of them.
    void write(const metrics::Scrape& scrape)
    {
        m_cbor.startArray();
        auto before = std::exchange(m_state.scrapes[targetOf(m_observation.fact).value_or(Target())], scrape);
        if (before.layout == scrape.layout || *before.layout == *scrape.layout) {
            m_cbor.appendNull();
        } else {
            // Packed by itself, so that a reader who has met it before can pass over it at no cost.
            QByteArray packed;
            FieldWriter(packed, m_observation, m_state).write(*scrape.layout);
            m_state.layoutBytes += packed.size();
            write(qCompress(packed));
            before.values.assign(scrape.values.size(), 0);
        }
        const auto increaseAt = [&](size_t index) -> std::optional<qint64> {
            const double old = before.values[index];
            const double value = scrape.values[index];
            if (std::bit_cast<quint64>(old) == std::bit_cast<quint64>(value))
                return 0;
            return isWhole(old) && isWhole(value) ? std::optional(qint64(value - old)) : std::nullopt;
        };
        for (size_t index = 0; index < scrape.values.size();) {
            const auto increase = increaseAt(index);
            if (!increase) {
                write(scrape.values[index++]);
                continue;
            }
            const size_t first = index;
            while (index < scrape.values.size() && increaseAt(index) == increase)
                ++index;
            write(qint64(index - first));
            write(*increase);
        }
        m_cbor.endArray();
    }

    QCborStreamWriter m_cbor;
    const Observation& m_observation;
    ChunkState& m_state;
};

} // namespace

QByteArray ChunkEncoder::encode(const Observation& observation)
{
    const auto wallOffset = observation.wall.time_since_epoch() - observation.time.time_since_epoch();
    QByteArray bytes;
    FieldWriter writer(bytes, observation, m_state);
    std::visit(
        [&](const auto& fact) {
            writer.writeArray(observation.sequence - m_state.sequence, observation.time - m_state.time,
                              wallOffset - m_state.wallOffset, numberOfKind<std::remove_cvref_t<decltype(fact)>>(),
                              fact);
        },
        observation.fact);
    m_state.sequence = observation.sequence;
    m_state.time = observation.time;
    m_state.wallOffset = wallOffset;
    return bytes;
}

} // namespace leaseline::recording
