#pragma once

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>
#include <QTest>

#include <functional>
#include <memory>

namespace leaseline::test {

/// Makes a suite runnable by the name of its file: `tst_text.cpp` is `leaseline_tests text`.
bool registerSuite(const char* file, std::function<std::unique_ptr<QObject>()> create);

/// Makes the process end with the status that CTest shows as skipped.
void noteSkip();

/// Runs the event loop until the condition holds. The limit only keeps a broken test from hanging.
[[nodiscard]] bool eventually(const std::function<bool()>& condition, int seconds = 30);

QByteArray readFile(const QString& path);
/// Creates the folders on the way. Returns the path.
QString writeFile(const QString& path, const QByteArray& content);
QString fixture(const QString& name);

} // namespace leaseline::test

#define LEASELINE_SUITE(Suite)                                                                                         \
    const bool registered##Suite = leaseline::test::registerSuite(__FILE__, [] { return std::make_unique<Suite>(); });

#define VERIFY_CONTAINS(text, part)                                                                                    \
    QVERIFY2(QString(text).contains(part),                                                                             \
             qPrintable(QString("\"%1\" is not in: %2").arg(QString(part), QString(text))))

#define VERIFY_NEAR(actual, expected, tolerance)                                                                       \
    QVERIFY2(                                                                                                          \
        std::abs(double(actual) - double(expected)) <= (tolerance),                                                    \
        qPrintable(QString(#actual " is %1, not %2").arg(double(actual), 0, 'g', 9).arg(double(expected), 0, 'g', 9)))

/// For a Result.
#define VERIFY_OK(result) QVERIFY2(result, (result) ? "" : qPrintable((result).error().message))
