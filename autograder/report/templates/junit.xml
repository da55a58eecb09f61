<?xml version="1.0" encoding="utf-8"?>
<testsuites name="{{ scheme.name }}">
{% for each in overview.standings %}
{% set id = each.student.id %}
{% if each.status in ("staff fault", "to grade") %}
<testsuite name="{{ id }}" tests="1" failures="0" errors="1" skipped="0">
  <testcase classname="{{ id }}" name="{{ scheme.name }}"><error message="{{ each.problem }}"/></testcase>
</testsuite>
{% elif each.status in ("missing", "excused") %}
<testsuite name="{{ id }}" tests="1" failures="0" errors="0" skipped="1">
  <testcase classname="{{ id }}" name="{{ scheme.name }}"><skipped message="{{ "Excused" if each.status == "excused" else "Nothing was handed in" }}"/></testcase>
</testsuite>
{% else %}
{% set failed = each.failed(scheme) %}
<testsuite name="{{ id }}" tests="{{ scheme.automatic|length }}" failures="{{ failed|length }}" errors="0" skipped="0">
  {% for name, worth in scheme.automatic.items() %}
  <testcase classname="{{ id }}" name="{{ name }}">
    {%- if name in failed %}<failure message="{{ each.points[name]|points }} / {{ worth|points }}">
    {%- for mistake in each.causes if mistake.exercise == name %}{{ mistake.name }}: {{ mistake.misunderstanding }}. {% endfor -%}
    </failure>{% endif -%}
  </testcase>
  {% endfor %}
</testsuite>
{% endif %}
{% endfor %}
</testsuites>

