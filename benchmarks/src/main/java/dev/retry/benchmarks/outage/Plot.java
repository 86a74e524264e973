package dev.retry.benchmarks.outage;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.Rectangle;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.StandardChartTheme;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.CombinedDomainXYPlot;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.data.xy.DefaultXYDataset;

/** An SVG plot of two loads, in panels that share the time axis and the scale. */
record Plot(String title, String blue, String orange, List<Panel> panels) {

  record Panel(String label, Load blue, Load orange) {}

  // Orange and blue stay apart for colour-blind readers.
  private static final Color ORANGE = new Color(0xD55E00);
  private static final Color BLUE = new Color(0x0072B2);

  static Plot ofRemedy(String title, String unit, String remedy, Load without, Load with) {
    return new Plot(
        title, "with " + remedy, "without " + remedy, List.of(new Panel(unit, with, without)));
  }

  void write(Path file) throws IOException, ParserConfigurationException {
    var context =
        SVGGeneratorContext.createDefault(
            DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    context.setComment("Written by benchmarks/run outage");
    context.setPrecision(1);
    var canvas = new SVGGraphics2D(context, false);
    var size = new Dimension(720, 220 + 100 * panels.size());
    canvas.setSVGCanvasSize(size);
    chart().draw(canvas, new Rectangle(size));
    try (Writer out = Files.newBufferedWriter(file)) {
      canvas.stream(out);
    }
  }

  private JFreeChart chart() {
    var time = new NumberAxis("seconds");
    time.setUpperMargin(0.02);
    var all = new CombinedDomainXYPlot(time);
    all.setGap(14);
    panels.forEach(panel -> all.add(draw(panel)));
    all.setFixedLegendItems(all.getSubplots().get(0).getLegendItems());
    var chart = new JFreeChart(title, all);
    theme().apply(chart);
    return chart;
  }

  private XYPlot draw(Panel panel) {
    var data = new DefaultXYDataset();
    data.addSeries(blue, panel.blue().points());
    data.addSeries(orange, panel.orange().points());

    var lines = new XYLineAndShapeRenderer(true, false);
    lines.setDrawSeriesLineAsPath(true);
    lines.setAutoPopulateSeriesStroke(false);
    lines.setAutoPopulateSeriesPaint(false); // Or the theme would replace the colours.
    lines.setDefaultStroke(new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    lines.setSeriesPaint(0, BLUE);
    lines.setSeriesPaint(1, ORANGE);

    int peak = panels.stream().mapToInt(each -> each.orange().peak()).max().orElseThrow();
    var scale = new NumberAxis(panel.label());
    scale.setRange(-0.03 * peak, 1.05 * peak);
    var plot = new XYPlot(data, null, scale, lines);
    plot.setOutlineVisible(false);
    plot.setDomainGridlinesVisible(false);
    return plot;
  }

  private static StandardChartTheme theme() {
    var theme = new StandardChartTheme("plain");
    var font = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
    theme.setExtraLargeFont(font.deriveFont(Font.BOLD, 14));
    theme.setLargeFont(font);
    theme.setRegularFont(font);
    theme.setPlotBackgroundPaint(Color.WHITE);
    theme.setRangeGridlinePaint(Color.LIGHT_GRAY);
    return theme;
  }
}
