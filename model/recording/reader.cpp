#include "model/recording/reader.h"

#include <QFileInfo>
#include <QSqlQuery>
#include <QtEndian>

namespace leaseline::recording {

namespace {

constexpr qsizetype headerBytes = 100;
constexpr qsizetype versionOffset = 60;
constexpr qsizetype applicationOffset = 68;

} // namespace

Result<std::unique_ptr<Reader>> Reader::open(const QString& path)
{
    if (QFileInfo(path).isDir())
        return Error{path + " is a folder. Name a .leaseline file."};
    const auto file = TrackedFile::open(path);
    if (!file)
        return Error{QString("Can't open %1: %2. Check the path.").arg(path, file.error().message)};
    const auto header = (*file)->firstBytes(headerBytes);
    const auto number = [&](qsizetype offset) { return qFromBigEndian<quint32>(header.constData() + offset); };
    if (header.size() < headerBytes || !header.startsWith("SQLite format 3")
        || number(applicationOffset) != applicationId)
        return Error{path + " is not a Leaseline recording. Make one with: leaseline record --output FILE"};
    if (number(versionOffset) > formatVersion)
        return Error{
            QString("%1 has format %2, and this Leaseline reads up to format %3. Open it with a newer release.")
                .arg(path, QString::number(number(versionOffset)), QString::number(formatVersion))};
    return std::make_unique<Reader>(*file);
}

// The connection is not read-only, because after a crash SQLite must roll back the half-done write.
Reader::Reader(TrackedFile::Pointer file)
    : m_database(std::move(file), {"PRAGMA query_only = ON"})
{
}

Result<Observations> Reader::read()
{
    if (m_damage)
        return *m_damage;
    // Rows are fetched before they are decoded, so that a writer waits as little as it can.
    std::vector<Row> rows;
    if (const auto error = m_database.read([&] { return fetch(rows); })) {
        if (error->kind != DatabaseError::Kind::Damaged)
            return explain(*error);
        m_damage = explain(*error);
    }

    Observations fresh;
    for (const auto& row : rows) {
        auto observations = decode(row);
        if (!observations) {
            m_damage = explain({.cause = observations.error().message});
            break;
        }
        fresh.reserve(rows.size() * observations->size());
        std::ranges::move(*observations, std::back_inserter(fresh));
    }
    if (fresh.empty() && m_damage)
        return *m_damage;
    return fresh;
}

Result<std::optional<Observation>> Reader::readLast()
{
    // What fails here fails again in `read`, which explains it.
    m_database.read([this] {
        return m_database.run("SELECT first FROM chunks ORDER BY last DESC LIMIT 1", {},
                              [this](const QSqlQuery& row) { m_lastRead = row.value(0).toLongLong() - 1; });
    });
    for (std::optional<Observation> last;;) {
        const auto observations = read();
        if (!observations)
            return observations.error();
        if (observations->empty())
            return last;
        last = observations->back();
    }
}

Database::Outcome Reader::fetch(std::vector<Row>& rows)
{
    rows.clear();
    auto error = m_database.run("SELECT first, sealed, crc, data, (SELECT max(last) FROM chunks) FROM chunks "
                                "WHERE last > ? ORDER BY last LIMIT 3",
                                {m_lastRead}, [&](const QSqlQuery& row) {
                                    rows.push_back({row.value(0).toLongLong(), row.value(1).toBool(),
                                                    row.value(2).toLongLong(), row.value(3).toByteArray()});
                                    m_lastStored = row.value(4).toLongLong();
                                });
    if (error || !rows.empty())
        return error;
    // Without its last rows, a file would look like that of a run which was killed.
    const auto last = m_database.expectedValue("last");
    if (!last)
        return last.error();
    if (last->value_or(m_lastRead) != m_lastRead)
        return DatabaseError{.cause = "its end is missing"};
    return std::nullopt;
}

Result<Observations> Reader::decode(const Row& row)
{
    if (checksumOf(row.data) != row.checksum)
        return Error{"a checksum does not match"};
    const auto bytes = row.sealed ? unpack(row.data, largestChunk) : row.data;
    if (!bytes)
        return Error{"a chunk has an impossible size"};
    // A sealed chunk repeats the pieces that were read while it was open.
    if (std::exchange(m_chunkStart, row.first) != row.first || row.sealed)
        m_decoder.beginChunk();
    auto observations = m_decoder.decode(*bytes);
    if (!observations)
        return observations;
    std::erase_if(*observations, [this](const Observation& observation) { return observation.sequence <= m_lastRead; });
    if (observations->empty())
        return Error{"a chunk is empty"};
    for (const auto& observation : *observations) {
        if (observation.sequence != ++m_lastRead || std::exchange(m_lastTime, observation.time) > observation.time
            || (m_lastRead == 1) != std::holds_alternative<RunStarted>(observation.fact))
            return Error{"observations are missing or out of order"};
    }
    return observations;
}

Error Reader::explain(const DatabaseError& error) const
{
    return {QString(error.kind == DatabaseError::Kind::Damaged ? "%1 is damaged: %2. %3" : "Can't read %1: %2. %3")
                .arg(path(), error.cause, error.nextStep())};
}

} // namespace leaseline::recording
