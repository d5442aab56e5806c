#include "model/recording/writer.h"

#include "model/recording/markstore.h"

#include <QFile>
#include <QFileInfo>

namespace leaseline::recording {

namespace {

/// Each chunk repeats the names of all series, which for the whole plane take as much room as 15 s of their values.
constexpr Duration chunkLength = 3min;
/// A minute normally has about 1,000 observations. This limit keeps the open chunk small when the interval is short.
constexpr qint64 chunkObservations = 4000;
constexpr qsizetype chunkBytes = 4 << 20;

Database::Outcome createTables(Database& database)
{
    for (const QString& statement : {QString("PRAGMA application_id = %1").arg(applicationId),
                                     QString("PRAGMA user_version = %1").arg(formatVersion),
                                     QString("CREATE TABLE checks (last INTEGER NOT NULL, marks INTEGER NOT NULL)"),
                                     QString("INSERT INTO checks VALUES (0, 0)"),
                                     QString("CREATE TABLE chunks (last INTEGER PRIMARY KEY, first INTEGER NOT NULL, "
                                             "sealed INTEGER NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL)")}) {
        if (auto failed = database.run(statement))
            return failed;
    }
    return MarkStore::createTables(database);
}

} // namespace

Result<std::unique_ptr<Writer>> Writer::create(const QString& path)
{
    const auto failure = [&](const QString& cause) {
        return Error{QString("Can't create %1: %2. Choose another place.").arg(path, cause)};
    };
    QFile file(path);
    if (!file.open(QIODevice::WriteOnly | QIODevice::NewOnly)) {
        if (QFileInfo::exists(path))
            return Error{path + " exists, and a recording never overwrites a file. Choose another name."};
        return failure(file.errorString().toLower());
    }
    file.close();
    const auto tracked = TrackedFile::open(path);
    if (!tracked) {
        file.remove();
        return failure(tracked.error().message);
    }

    // The default rollback journal keeps the recording in one file at all times, which a write-ahead log would not.
    // The pieces that a chunk replaces would otherwise stay in the file as free pages.
    Database database(*tracked, {"PRAGMA auto_vacuum = FULL"});
    if (const auto error = database.change([&] { return createTables(database); })) {
        file.remove();
        return failure(error->cause);
    }
    return std::make_unique<Writer>(*tracked);
}

// The cache is in KiB. Only the open chunk's pages are ever read again.
Writer::Writer(TrackedFile::Pointer file)
    : m_database(std::move(file), {"PRAGMA cache_size = -128"})
    , m_path(m_database.file().shownPath())
{
    m_database.file().setRestoring(true);
}

Writer::~Writer()
{
    m_database.file().setRestoring(false);
}

void Writer::append(const Observation& observation)
{
    if (m_openChunk.data.isEmpty()) {
        m_openChunk.first = observation.sequence;
        m_openedAt = observation.time;
    }
    m_openChunk.data += m_encoder.encode(observation);
    m_openChunk.last = observation.sequence;
    if (observation.time - m_openedAt >= chunkLength || m_openChunk.last - m_openChunk.first + 1 >= chunkObservations
        || m_openChunk.data.size() + m_encoder.layoutBytes() >= chunkBytes
        || std::holds_alternative<RunEnded>(observation.fact))
        seal();
}

void Writer::seal()
{
    m_unwrittenChunks.push_back({m_openChunk.first, m_openChunk.last, qCompress(m_openChunk.data)});
    m_openChunk = {};
    m_encoder = {};
    m_storedBytes = 0;
}

std::optional<Error> Writer::flush()
{
    Database::Outcome error;
    // Each chunk has its own transaction, so that whatever room there is gets used.
    while (!error && !m_unwrittenChunks.empty()) {
        error = store(m_unwrittenChunks.front(), true);
        if (!error)
            m_unwrittenChunks.pop_front();
    }
    if (!error && m_openChunk.data.size() > m_storedBytes) {
        error = store({m_openChunk.first, m_openChunk.last, m_openChunk.data.sliced(m_storedBytes)}, false);
        if (!error)
            m_storedBytes = m_openChunk.data.size();
    }
    noteMoveOrRestore();
    if (!error)
        return std::nullopt;
    if (error->kind == DatabaseError::Kind::Damaged)
        return Error{QString("Can't write %1: something else has overwritten or damaged it (%2). It is left as it is. "
                             "Start a new recording.")
                         .arg(m_path, error->cause)};
    return Error{QString("Can't write %1: %2. %3 New data waits in memory, and is written as soon as it can be.")
                     .arg(m_path, error->cause, error->nextStep())};
}

Database::Outcome Writer::store(const Row& row, bool sealed)
{
    const auto checksum = checksumOf(row.data);
    auto error = m_database.change([&]() -> Database::Outcome {
        const auto found = m_database.number("SELECT crc FROM chunks ORDER BY last DESC LIMIT 1");
        if (!found)
            return found.error();
        if (found->value_or(0) != m_storedChecksum)
            return DatabaseError{.cause = "it ends with other data"};
        auto failed = sealed ? m_database.run("DELETE FROM chunks WHERE last >= ?", {row.first}) : std::nullopt;
        if (!failed)
            failed = m_database.run("INSERT INTO chunks (last, first, sealed, crc, data) VALUES (?, ?, ?, ?, ?)",
                                    {row.last, row.first, sealed, checksum, row.data});
        return failed ? failed : m_database.run("UPDATE checks SET last = ?", {row.last});
    });
    if (!error)
        m_storedChecksum = checksum;
    return error;
}

void Writer::noteMoveOrRestore()
{
    auto& file = m_database.file();
    if (!file.locate())
        return;
    const auto before = std::exchange(m_path, file.shownPath());
    if (const int count = file.restorations(); std::exchange(m_restorations, count) != count)
        m_notice = QString("%1 was deleted, replaced or moved to another disk. The whole recording was restored as %2, "
                           "and goes on there.")
                       .arg(before, m_path);
    else if (before != m_path)
        m_notice = QString("%1 was moved. The recording goes on in %2.").arg(before, m_path);
}

} // namespace leaseline::recording
