<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{20} %msg%n%ex{3}</pattern>
    </encoder>
  </appender>
  <logger name="dev.retry" level="INFO"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
