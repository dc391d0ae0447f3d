<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.warpjar</groupId>
    <artifactId>warpjar-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>warpjar-api</artifactId>
  <description>Devices, memory, launches and the backend SPI.</description>

  <properties>
    <!-- The TCK names the arguments of the SPI call that failed. -->
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <!-- The tests read Warpjar's log and their thread's allocations. -->
    <test.modules>--add-modules=java.logging,jdk.management,jdk.jfr</test.modules>
    <test.reads>--add-reads=dev.warpjar=java.logging,java.management,jdk.management</test.reads>
    <test.jvm.options>${test.modules} ${test.reads} -XX:TieredStopAtLevel=1 -Xshare:off "-javaagent:${org.mockito:mockito-core:jar}"</test.jvm.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.warpjar</groupId>
      <artifactId>warpjar-ptx</artifactId>
    </dependency>
    <dependency>
      <groupId>org.mockito</groupId>
      <artifactId>mockito-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>copy-libraries</id>
            <phase>none</phase>
          </execution>
          <execution>
            <id>locate-mockito</id>
            <goals>
              <goal>properties</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <compilerArgs combine.children="append">
                <arg>${test.modules}</arg>
                <arg>${test.reads}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
