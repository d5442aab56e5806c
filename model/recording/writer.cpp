#include "model/recording/writer.h"

#include <QFile>
#include <QFileInfo>

namespace leaseline::recording {

namespace {

constexpr Duration chunkLength = 1min;
/// A minute has about 300. At a short interval it would have so many that the open chunk took megabytes.
constexpr qint64 chunkObservations = 2000;
constexpr qsizetype chunkBytes = 4 << 20;

} // namespace

Result<std::unique_ptr<Writer>> Writer::create(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly)) {
        if (QFileInfo::exists(path))
            return Error{path + " exists, and a recording never overwrites a file. Choose another name."};
        return Error{QString("Can't create %1: %2. Choose another place.").arg(path, file.errorString().toLower())};
    }
    file.close();

    auto writer = std::make_unique<Writer>(path);
    auto& database = writer->m_database;
    // The default rollback journal keeps the recording in one file at all times, which a write-ahead log would not.
    // The pieces that a chunk replaces would otherwise stay in the file as free pages.
    database.run("PRAGMA auto_vacuum = FULL");
    // In KiB. Only the open chunk's pages are ever read again.
    database.run("PRAGMA cache_size = -128");
    const auto error = database.transact([&]() -> std::optional<Error> {
        for (const QString& statement :
             {QString("PRAGMA application_id = %1").arg(applicationId),
              QString("PRAGMA user_version = %1").arg(formatVersion),
              QString("CREATE TABLE chunks (last INTEGER PRIMARY KEY, first INTEGER NOT NULL, "
                      "sealed INTEGER NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL)")}) {
            if (auto failed = database.run(statement))
                return failed;
        }
        return std::nullopt;
    });
    if (error) {
        writer.reset();
        file.remove();
        return Error{QString("Can't create %1: %2. Choose another place.").arg(path, error->message)};
    }
    return writer;
}

Writer::Writer(const QString& path)
    : m_path(path)
    , m_database(path)
{
}

void Writer::append(const Observation& observation)
{
    if (m_open.data.isEmpty()) {
        m_open.first = observation.sequence;
        m_openedAt = observation.time;
    }
    m_open.data += m_encoder.encode(observation);
    m_open.last = observation.sequence;
    if (observation.time - m_openedAt >= chunkLength || m_open.last - m_open.first + 1 >= chunkObservations
        || m_open.data.size() >= chunkBytes || std::holds_alternative<RunEnded>(observation.fact))
        seal();
}

void Writer::seal()
{
    m_sealed.push_back({m_open.first, m_open.last, qCompress(m_open.data)});
    m_open = {};
    m_encoder = {};
    m_storedBytes = 0;
}

std::optional<Error> Writer::flush()
{
    std::optional<Error> error;
    // Each chunk has its own transaction, so that whatever room there is gets used.
    while (!error && !m_sealed.empty()) {
        const auto& chunk = m_sealed.front();
        error = m_database.transact([&] {
            const auto failed = m_database.run("DELETE FROM chunks WHERE last >= ?", {chunk.first});
            return failed ? failed : insert(chunk, true);
        });
        if (!error)
            m_sealed.pop_front();
    }
    if (!error && m_open.data.size() > m_storedBytes) {
        error = insert({m_open.first, m_open.last, m_open.data.sliced(m_storedBytes)}, false);
        if (!error)
            m_storedBytes = m_open.data.size();
    }
    if (!error)
        return std::nullopt;
    return Error{QString("Can't write %1: %2. Free some space or mend the disk: new data waits in memory, and is "
                         "written as soon as it can be.")
                     .arg(m_path, error->message)};
}

std::optional<Error> Writer::insert(const Row& row, bool sealed)
{
    return m_database.run("INSERT INTO chunks (last, first, sealed, crc, data) VALUES (?, ?, ?, ?, ?)",
                          {row.last, row.first, sealed, checksumOf(row.data), row.data});
}

} // namespace leaseline::recording
