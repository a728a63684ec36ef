<?xml version="1.0"?>
<ruleset name="sekali">
    <file>.</file>
    <file>../../tests/clients</file>
    <arg name="extensions" value="php"/>
    <rule ref="PSR12"/>
    <rule ref="Generic.PHP.RequireStrictTypes"/>
    <!-- A generated line is as long as the API document makes it. -->
    <rule ref="Generic.Files.LineLength">
        <exclude-pattern>src/(Routes/|Shapes)</exclude-pattern>
    </rule>
    <!-- A script may declare its own small functions. -->
    <rule ref="PSR1.Files.SideEffects">
        <exclude-pattern>tests/clients/</exclude-pattern>
    </rule>
</ruleset>
