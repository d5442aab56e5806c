#include "ui/export/plans.h"

#include "model/report/formats/clusterloader.h"
#include "model/report/formats/csv.h"
#include "model/report/formats/runreport.h"
#include "ui/export/picture.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>

namespace leaseline::ui {

namespace {

using report::Document;
using Outcome = std::optional<Error>;
/// A page holds charts, so it is made and dropped within a step that draws.
using MakePage = std::function<Page()>;
using PageOfPicture = std::function<Page(const Document::Picture&)>;

/// Lets a cancel end the encoding of a large picture.
class CancellableBuffer : public QBuffer {
public:
    CancellableBuffer(QByteArray& target, const Output& output)
        : QBuffer(&target)
        , m_output(output)
    {
        QBuffer::open(WriteOnly);
    }

protected:
    qint64 writeData(const char* data, qint64 size) override
    {
        return m_output.isCancelled ? -1 : QBuffer::writeData(data, size);
    }

private:
    const Output& m_output;
};

QSize sizeFor(const Page& page, QSize wanted)
{
    if (wanted.height() > 0)
        return wanted;
    const double least = page.leastHeightAt(wanted.width());
    return {wanted.width(), int(least < 400 ? 520 : std::max(least + 100, std::min(1.45 * least, 1000.0)))};
}

ExportStep drawImage(MakePage makePage, QSize size, double scale)
{
    return {true, [=](Output& output) -> Outcome {
                const auto page = makePage();
                output.image = toImage(page, sizeFor(page, size), scale);
                if (output.image.isNull())
                    return Error{"There is not enough memory for a picture of that size. Choose a smaller one."};
                return std::nullopt;
            }};
}

Outcome encodeImage(Output& output, QByteArray& target)
{
    CancellableBuffer buffer(target, output);
    if (std::exchange(output.image, {}).save(&buffer, "PNG"))
        return std::nullopt;
    return Error{"The picture could not be encoded. Choose a smaller one."};
}

ExportPlan planPicture(const MakePage& makePage, const ExportOptions& options)
{
    if (options.format != Format::Png)
        return {{true, [=](Output& output) -> Outcome {
                     const auto page = makePage();
                     output.files[options.path] =
                         (options.format == Format::Svg ? toSvg : toPdf)(page, sizeFor(page, options.size));
                     return std::nullopt;
                 }}};
    ExportPlan plan{drawImage(makePage, options.size, options.scale)};
    if (!options.path.isEmpty())
        plan.push_back(
            {false, [path = options.path](Output& output) { return encodeImage(output, output.files[path]); }});
    return plan;
}

ExportPlan planPicturesAndText(Document text, const PageOfPicture& pageOf, const ExportOptions& options)
{
    const auto document = std::make_shared<Document>(std::move(text));
    ExportPlan plan;
    for (auto& block : document->blocks) {
        auto* picture = std::get_if<Document::Picture>(&block);
        if (picture == nullptr || options.format != Format::Html)
            continue;
        plan.push_back(drawImage([=] { return pageOf(*picture); }, {1320, 0}, 1.5));
        plan.push_back({false, [picture](Output& output) { return encodeImage(output, picture->png); }});
    }
    plan.push_back(
        {false, [=](Output& output) -> Outcome {
             const auto& theme = options.theme;
             const std::map<QString, QString> colours{{"page", theme.window.name()},
                                                      {"surface", theme.surface.name()},
                                                      {"border", theme.border.name()},
                                                      {"text", theme.text.name()},
                                                      {"muted", theme.muted.name()}};
             output.files[options.path] =
                 (options.format == Format::Html ? toHtml(*document, colours) : toMarkdown(*document)).toUtf8();
             return std::nullopt;
         }});
    return plan;
}

/// Writing the document takes a whole summary, so it is a step too. Only then is it known which pictures it has.
ExportPlan planReport(const std::function<Document()>& makeDocument, const PageOfPicture& pageOf,
                      const ExportOptions& options)
{
    return {{false, [=](Output& output) -> Outcome {
                 output.nextSteps = planPicturesAndText(makeDocument(), pageOf, options);
                 return std::nullopt;
             }}};
}

ExportPlan planCsv(const std::shared_ptr<const Timeline>& timeline, Span range, const QString& path)
{
    constexpr qint64 rowsAStep = 2000;
    const auto csv = std::make_shared<const report::Csv>(*timeline, range);
    ExportPlan plan;
    for (qint64 first = 0; first == 0 || first < csv->rowCount(); first += rowsAStep)
        plan.push_back({false, [=, kept = timeline](Output& output) -> Outcome {
                            output.files[path] +=
                                (first == 0 ? csv->header() : QByteArray()) + csv->rows(first, rowsAStep);
                            return std::nullopt;
                        }});
    return plan;
}

ExportPlan planClusterloader(const std::shared_ptr<const Timeline>& timeline, Span range, const ExportOptions& options)
{
    return {{false, [=](Output& output) -> Outcome {
                 const auto made = report::clusterloaderFilesOf(*timeline, range, options.testName);
                 if (!made)
                     return made.error();
                 output.folder = options.path;
                 output.warnings = made->warnings;
                 for (const auto& [name, content] : made->files)
                     output.files[QDir(options.path).filePath(name)] = content;
                 return std::nullopt;
             }}};
}

} // namespace

std::optional<Format> formatNamed(const QString& name)
{
    for (const auto& each : formats) {
        if (name.toLower() == each.name)
            return each.format;
    }
    return std::nullopt;
}

std::optional<Error> ExportOptions::problem() const
{
    static const QRegularExpression safeName("^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}\\z");
    if (size.width() < leastWidth || (size.height() != 0 && size.height() < 200))
        return Error{"The size must be at least 320x200."};
    if (!(scale >= leastScale && scale <= mostScale))
        return Error{"The scale must be a number from 0.25 to 8."};
    if (std::max(size.width(), size.height()) * (format == Format::Png ? scale : 1) > longestSide)
        return Error{"The size times the scale may be at most 16,000 pixels each way."};
    if (format == Format::Clusterloader && !safeName.match(testName).hasMatch())
        return Error{
            "The test's name goes into a file's, so it may hold only letters, digits, dots, dashes and underscores."};
    return std::nullopt;
}

ExportPlan planExport(std::shared_ptr<const Timeline> timeline, Span range, const ExportOptions& options)
{
    const auto pageOf = [=](const Document::Picture& picture) {
        const auto closeUp = options.lanes.only({"leadership", "latency", "pod-wait", "pending", "throughput"});
        return runPage(timeline, picture.range, picture.isCloseUp ? closeUp : options.lanes, options.theme);
    };
    switch (options.format) {
    case Format::Html:
    case Format::Markdown:
        return planReport([=] { return report::reportOf(analysis::summarize(*timeline, range), *timeline); }, pageOf,
                          options);
    case Format::Csv: return planCsv(timeline, range, options.path);
    case Format::Clusterloader: return planClusterloader(timeline, range, options);
    default: return planPicture([=] { return pageOf({.range = range}); }, options);
    }
}

ExportPlan planExport(std::shared_ptr<const report::Comparison> comparison, Alignment alignment,
                      std::optional<Span> range, const ExportOptions& options)
{
    const bool isReport = options.format == Format::Html || options.format == Format::Markdown;
    const auto makePage = [=] { return comparisonPage(comparison, alignment, range, options.theme, !isReport); };
    if (!isReport)
        return planPicture(makePage, options);
    return planReport([=] { return comparison->toDocument(); }, [=](const Document::Picture&) { return makePage(); },
                      options);
}

} // namespace leaseline::ui
