#include "model/base/text.h"
#include "model/metrics/stringpool.h"
#include "model/recording/chunk.h"
#include "model/recording/fields.h"

#include <QCborStreamReader>
#include <QtEndian>

namespace leaseline::recording {

namespace {

/// Keeps sums of stored times far from overflow. It is about 9,000 years.
constexpr qint64 largestTime = qint64(1) << 58;
/// A bucket with this index holds waits of `largestTime`. The limit matters because adding up waits takes memory for
/// each bucket up to the highest.
constexpr int waitBuckets = 2048;

constexpr int fieldsOfAFormat1Failure = 7;

/// Format 1 has a failure's reasons only inside its detail, in words that can no longer change.
QStringList reasonsInFormat1(const SourceFailed& failure)
{
    const auto reasons =
        failure.detail.section(failure.target.source == Source::MetricsServer ? " · " : "not ready: ", 1);
    return reasons.split(", ", Qt::SkipEmptyParts);
}

/// Reads one observation. After the first fault every read does nothing, and `isIntact` says so.
class FieldReader {
public:
    using Layouts = std::map<Target, ChunkDecoder::KnownLayout>;

    FieldReader(qsizetype size, QCborStreamReader& cbor, ChunkState& state, Layouts& layouts)
        : m_size(size)
        , m_cbor(cbor)
        , m_state(state)
        , m_layouts(layouts)
    {
    }

    bool isIntact() const { return m_intact && m_cbor.lastError() == QCborError::NoError; }

    Observation readObservation()
    {
        Duration sequenceStep{};
        Duration timeStep{};
        Duration offsetStep{};
        int kind = 0;
        if (!enter())
            return {};
        read(sequenceStep);
        read(timeStep);
        read(offsetStep);
        read(kind);
        m_state.sequence += sequenceStep.count();
        m_state.time += timeStep;
        m_state.wallOffset += offsetStep;
        require(timeStep >= 0s && m_state.time.time_since_epoch().count() < largestTime
                && std::abs(m_state.sequence) < largestTime && std::abs(m_state.wallOffset.count()) < largestTime);

        Observation observation{m_state.sequence, m_state.time,
                                WallTime(m_state.time.time_since_epoch() + m_state.wallOffset)};
        m_fact = &observation.fact;
        readFact(size_t(kind), std::make_index_sequence<std::tuple_size_v<StoredKinds>>());
        leave();
        return observation;
    }

private:
    // After some faults Qt keeps the value's type, and reads past the data if it is asked again. So the result of each
    // step through the stream must pass through here.
    bool require(bool condition) { return m_intact = m_intact && condition; }
    bool enter() { return require(m_cbor.isArray()) && require(m_cbor.enterContainer()); }
    bool hasNext() { return m_intact && m_cbor.isValid(); }

    void leave()
    {
        if (require(isIntact() && !m_cbor.hasNext()))
            require(m_cbor.leaveContainer());
    }

    template <size_t... Kinds>
    void readFact(size_t kind, std::index_sequence<Kinds...> /*kinds*/)
    {
        require(((kind == Kinds && (readFactOf<std::tuple_element_t<Kinds, StoredKinds>>(), true)) || ...));
    }

    template <typename Kind>
    void readFactOf()
    {
        if constexpr (requires { Kind::scrapedSource; }) {
            auto& scraped = m_fact->emplace<Scraped>(Scraped{.target = {Kind::scrapedSource}});
            if (enter()) {
                readFields(std::tie(scraped.target.name, scraped.started, scraped.date, scraped.scrape, scraped.age));
                leave();
            }
        } else {
            auto& fact = m_fact->emplace<Kind>();
            read(fact);
            if constexpr (std::is_same_v<
                              Kind,
                              Scraped> || std::is_same_v<Kind, ReplicaDescribed> || std::is_same_v<Kind, ReplicaProbed>)
                require(fact.target.scrapedComponent() != nullptr);
            if constexpr (std::is_same_v<Kind, RunStarted>)
                require(std::ranges::all_of(fact.components,
                                            [](Source each) { return catalog::findComponent(each) != nullptr; }));
            if constexpr (std::is_same_v<Kind, RoutesFound>)
                require(catalog::findComponent(fact.source) != nullptr);
        }
    }

    /// Gives how many were stored. An older recording lacks the last ones.
    template <typename... Fields>
    int readFields(std::tuple<Fields&...> values)
    {
        int count = 0;
        std::apply([&](auto&... field) { ((hasNext() ? (++count, read(field)) : void()), ...); }, values);
        return count;
    }

    void read(bool& value)
    {
        if (require(m_cbor.isBool())) {
            value = m_cbor.toBool();
            require(m_cbor.next());
        }
    }

    void read(qint64& value)
    {
        if (require(m_cbor.isInteger())) {
            value = m_cbor.toInteger();
            require(m_cbor.next());
        }
    }

    void read(double& value)
    {
        if (require(m_cbor.isDouble())) {
            value = m_cbor.toDouble();
            require(m_cbor.next());
        }
    }

    qint64 readWithin(qint64 least, qint64 most)
    {
        qint64 value = 0;
        read(value);
        return require(value >= least && value <= most) ? value : 0;
    }

    void read(int& value) { value = int(readWithin(0, std::numeric_limits<int>::max() / 4)); }
    void read(Duration& value) { value = Duration(readWithin(-largestTime, largestTime)); }
    void read(Instant& value) { value = m_state.time - Duration(readWithin(0, largestTime)); }
    void read(WallTime& value) { value = WallTime(Duration(readWithin(-largestTime, largestTime))); }

    /// Qt leaves a faulty string's type as it was, so without this check a list would read that string for ever.
    template <typename Text>
    void readPieces(Text& value, QCborStreamReader::StringResult<Text> (QCborStreamReader::*readPiece)())
    {
        auto piece = (m_cbor.*readPiece)();
        for (; piece.status == QCborStreamReader::Ok; piece = (m_cbor.*readPiece)())
            value += piece.data;
        require(piece.status == QCborStreamReader::EndOfString);
    }

    void read(QString& value)
    {
        if (!require(m_cbor.isString() && m_cbor.currentStringChunkSize() < longestText))
            return;
        readPieces(value, &QCborStreamReader::readString);
        // A recording may come from anyone, and its text reaches terminals.
        if (std::ranges::any_of(std::as_const(value), [](QChar character) {
                return (character < ' ' || character > '~') && !character.isPrint();
            }))
            value = plainLine(value, longestText);
    }

    void read(QByteArray& value)
    {
        if (!require(m_cbor.isByteArray() && m_cbor.currentStringChunkSize() < longestText))
            return;
        readPieces(value, &QCborStreamReader::readByteArray);
    }

    template <typename Value>
    void read(std::optional<Value>& value)
    {
        if (m_intact && m_cbor.isNull())
            require(m_cbor.next());
        else
            read(value.emplace());
    }

    template <typename Value>
    void read(Value& value)
    {
        if constexpr (std::is_enum_v<Value>) {
            value = Value(readWithin(0, qint64(lastOf(value))));
        } else if (enter()) {
            if constexpr (std::ranges::range<Value>) {
                while (hasNext())
                    read(value.emplace_back());
            } else if constexpr (std::is_same_v<Value, SourceFailed>) {
                if (readFields(fields(value)) == fieldsOfAFormat1Failure)
                    value.reasons = reasonsInFormat1(value);
            } else {
                readFields(fields(value));
            }
            leave();
        }
        if constexpr (std::is_same_v<Value, WaitHistogram::Bucket>)
            require(value.index < waitBuckets);
        if constexpr (std::is_same_v<Value, MetricRequest>)
            require(bool(MetricRequest::from(value.id())));
        if constexpr (std::is_same_v<Value, MetricOffer>)
            require(!value.family || value.family->isCalled(value.request.name.toStdString()));
        if constexpr (std::is_same_v<Value, RunStarted>)
            require(std::ssize(value.metricRequests) <= MetricRequest::mostRequests);
    }

    std::shared_ptr<const metrics::Layout> readPlainLayout()
    {
        metrics::Layout layout;
        if (enter()) {
            metrics::StringPool strings;
            while (hasNext()) {
                read(layout.emplace_back());
                strings.share(layout.back());
            }
            leave();
        }
        return std::make_shared<metrics::Layout>(std::move(layout));
    }

    /// Each chunk repeats a target's layout. Mostly it is the same as the last one, and then keeps its pointer.
    const std::shared_ptr<const metrics::Layout>& readLayout(ChunkDecoder::KnownLayout& known)
    {
        if (!m_cbor.isByteArray()) {
            if (auto layout = readPlainLayout(); !known.layout || *known.layout != *layout)
                known = {std::move(layout), {}};
            return known.layout;
        }
        QByteArray packed;
        if (require(m_cbor.currentStringChunkSize() <= m_size))
            readPieces(packed, &QCborStreamReader::readByteArray);
        if (known.layout && packed == known.packed && !packed.isEmpty())
            return known.layout;
        const auto bytes = unpack(packed, largestChunk - m_state.layoutBytes).value_or(QByteArray());
        m_state.layoutBytes += bytes.size();
        QCborStreamReader cbor(bytes);
        FieldReader inner(bytes.size(), cbor, m_state, m_layouts);
        known.layout = inner.readPlainLayout();
        known.packed = require(inner.isIntact()) ? packed : QByteArray();
        return known.layout;
    }

    void read(metrics::Scrape& scrape)
    {
        if (!enter())
            return;
        const auto target = targetOf(*m_fact).value_or(Target());
        auto& last = m_state.scrapes[target];
        if (m_intact && m_cbor.isNull()) {
            require(m_cbor.next());
        } else {
            const auto& layout = readLayout(m_layouts[target]);
            last = {layout, std::vector<double>(layout->size())};
        }
        auto next = last.values.begin();
        while (hasNext() && require(next != last.values.end())) {
            if (m_cbor.isDouble()) {
                read(*next++);
                continue;
            }
            const auto end = next + readWithin(1, last.values.end() - next);
            const auto increase = double(readWithin(-largestTime, largestTime));
            if (increase != 0)
                std::for_each(next, end, [increase](double& value) { value += increase; });
            next = end;
        }
        leave();
        scrape = last;
    }

    static constexpr qsizetype longestText = 65536;

    qsizetype m_size;
    QCborStreamReader& m_cbor;
    ChunkState& m_state;
    Layouts& m_layouts;
    Fact* m_fact = nullptr;
    bool m_intact = true;
};

} // namespace

std::optional<QByteArray> unpack(const QByteArray& packed, qsizetype mostBytes)
{
    if (packed.size() < 4 || qFromBigEndian<quint32>(packed.constData()) > mostBytes)
        return std::nullopt;
    return qUncompress(packed);
}

Result<Observations> ChunkDecoder::decode(const QByteArray& bytes)
{
    // QCborStreamReader reads one value, so the sequence is wrapped as an array of unknown length.
    const QByteArray wrapped = '\x9f' + bytes + '\xff';
    QCborStreamReader cbor(wrapped);
    cbor.enterContainer();
    FieldReader reader(wrapped.size(), cbor, m_state, m_layouts);
    Observations observations;
    observations.reserve(size_t(std::min<qsizetype>(bytes.size() / 16, 400)));
    while (reader.isIntact() && cbor.hasNext())
        observations.push_back(reader.readObservation());
    if (!reader.isIntact())
        return Error{"an observation can't be decoded"};
    return observations;
}

} // namespace leaseline::recording
