#include "ui/export/plans.h"

#include "model/report/formats/clusterloader.h"
#include "model/report/formats/csv.h"
#include "model/report/formats/summarydocument.h"
#include "ui/export/picture.h"

#include <QBuffer>
#include <QDir>
#include <QFileInfo>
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
    return {wanted.width(), int(least < 400 ? 520 : std::max(least + 100, std::min(1.6 * least, 1000.0)))};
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

/// What must be computed before the other steps can be planned.
ExportPlan planLater(const std::function<Result<ExportPlan>()>& makePlan)
{
    return {{false, [=](Output& output) -> Outcome {
                 auto plan = makePlan();
                 if (!plan)
                     return plan.error();
                 output.nextSteps = std::move(*plan);
                 return std::nullopt;
             }}};
}

QByteArray svgOfChart(const Page& chart, int width)
{
    return toSvg(chart, {width, int(1.25 * chart.leastHeightAt(width))});
}

/// Without what only a file of its own has.
QByteArray inlined(const QByteArray& svg)
{
    static const QRegularExpression head(R"(^<\?xml[^>]*>|<title>Leaseline</title>| xmlns(:xlink)?="[^"]*")");
    const auto end = svg.indexOf("<defs>");
    return QString::fromUtf8(svg.first(end)).remove(head).toUtf8() + svg.sliced(end);
}

/// As HTML or Markdown. The first picture of a report in Markdown becomes a file beside it.
ExportPlan planDocument(Document text, const PageOfPicture& chartOf, const ExportOptions& options, int chartWidth = 860)
{
    constexpr size_t mostPictures = 11;
    const auto document = std::make_shared<Document>(std::move(text));
    const bool isHtml = options.format == Format::Html;
    ExportPlan plan;
    for (auto* blocks : {&document->blocks, &document->appendix}) {
        for (auto& block : *blocks) {
            auto* picture = std::get_if<Document::Picture>(&block);
            if (picture == nullptr
                || plan.size()
                       == (isHtml           ? mostPictures
                           : options.report ? 1
                                            : 0)
                || (blocks == &document->appendix && !picture->isCloseUp))
                continue;
            plan.push_back({true, [=](Output& output) -> Outcome {
                                const auto svg = svgOfChart(chartOf(*picture), chartWidth);
                                const QFileInfo file(options.path);
                                if (isHtml) {
                                    picture->svg = inlined(svg);
                                } else {
                                    picture->file = file.completeBaseName() + "-timeline.svg";
                                    output.files[options.path.chopped(file.fileName().size()) + picture->file] = svg;
                                }
                                return std::nullopt;
                            }});
        }
    }
    plan.push_back({false, [=](Output& output) -> Outcome {
                        const auto& theme = options.theme;
                        const std::map<QString, QString> colours{{"page", theme.window.name()},
                                                                 {"surface", theme.surface.name()},
                                                                 {"border", theme.border.name()},
                                                                 {"text", theme.text.name()},
                                                                 {"muted", theme.muted.name()},
                                                                 {"good", theme.inkOf(Level::Good).name()},
                                                                 {"warning", theme.inkOf(Level::Warning).name()},
                                                                 {"bad", theme.inkOf(Level::Bad).name()}};
                        output.files[options.path] =
                            (isHtml ? toHtml(*document, colours) : toMarkdown(*document)).toUtf8();
                        return std::nullopt;
                    }});
    return plan;
}

PageOfPicture chartsOfReport(const report::RunReport& made, const std::shared_ptr<const Timeline>& timeline,
                             const ExportOptions& options)
{
    return [=, happenings =
                   std::make_shared<const report::Happenings>(made.happenings)](const Document::Picture& picture) {
        return reportChart(timeline, picture.range, happenings,
                           picture.isCloseUp ? options.lanes.only({"leadership", "latency", "pending", "throughput"})
                                             : options.lanes,
                           options.theme);
    };
}

/// HTML that was not asked for as a report is one too, and has the whole summary folded away below it.
ExportPlan planReport(const std::shared_ptr<const Timeline>& timeline, Span range, const ExportOptions& options)
{
    auto made = report::reportOf({options.runName, timeline, range}, options.report.value_or(report::ReportRequest()));
    if (!options.report)
        made.document.appendix = report::documentOf(analysis::summarize(*timeline, range), *timeline).blocks;
    if (options.format != Format::Pdf)
        return planDocument(made.document, chartsOfReport(made, timeline, options), options);
    return {{true, [=](Output& output) -> Outcome {
                 output.files[options.path] = sheetsOf(made, timeline, options).toPdf();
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
    if (size.width() < leastWidth || (size.height() != 0 && size.height() < leastHeight))
        return Error{"The size must be " + sizeLimit() + '.'};
    if (!(scale >= leastScale && scale <= mostScale))
        return Error{"The scale must be a number " + scaleLimit() + '.'};
    if (std::max(size.width(), size.height()) * (format == Format::Png ? scale : 1) > longestSide)
        return Error{"The size times the scale may be at most 16,000 pixels each way."};
    if (format == Format::Clusterloader && !safeName.match(testName).hasMatch())
        return Error{
            "The test's name goes into a file's, so it may hold only letters, digits, dots, dashes and underscores."};
    return std::nullopt;
}

Sheets sheetsOf(const report::RunReport& made, const std::shared_ptr<const Timeline>& timeline,
                const ExportOptions& options)
{
    return {made.document, options.paper, options.theme, chartsOfReport(made, timeline, options)};
}

ExportPlan planExport(std::shared_ptr<const Timeline> timeline, Span range, const ExportOptions& options)
{
    if (options.report || options.format == Format::Html)
        return planLater([=] { return planReport(timeline, range, options); });
    switch (options.format) {
    case Format::Markdown:
        return planLater([=] {
            return planDocument(report::documentOf(analysis::summarize(*timeline, range), *timeline), {}, options);
        });
    case Format::Csv: return planCsv(timeline, range, options.path);
    case Format::Clusterloader: return planClusterloader(timeline, range, options);
    default:
        return planLater([=] {
            const auto happenings = std::make_shared<const report::Happenings>(report::happeningsOf(*timeline));
            return planPicture([=] { return runPage(timeline, range, happenings, options.lanes, options.theme); },
                               options);
        });
    }
}

ExportPlan planExport(const AlignedRuns& runs, ChartLayout layout, Span range, const ExportOptions& options,
                      const std::vector<report::Requirement>& requirements)
{
    return planLater([=]() -> Result<ExportPlan> {
        const auto figures = runs.narrowedTo(range);
        if (!figures)
            return figures.error();
        if (options.format != Format::Html && options.format != Format::Markdown)
            return planPicture(
                [=] { return comparisonPage(runs, layout, range, options.theme, figures->get(), requirements); },
                options);
        return planDocument(
            (*figures)->toDocument(requirements),
            [=](const Document::Picture&) { return comparisonPage(runs, layout, range, options.theme, nullptr); },
            options, layout == ChartLayout::Overlay ? 860 : 1200);
    });
}

} // namespace leaseline::ui
