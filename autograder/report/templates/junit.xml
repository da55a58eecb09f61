<?xml version="1.0" encoding="utf-8"?>
<testsuites name="{{ outline.name }}">
{% for each in overview.standings %}
{% set id = each.student.id %}
{% if each.status == "staff fault" %}
<testsuite name="{{ id }}" tests="1" failures="0" errors="1" skipped="0">
  <testcase classname="{{ id }}" name="{{ outline.name }}"><error message="{{ each.problem }}"/></testcase>
</testsuite>
{% elif each.status == "missing" %}
<testsuite name="{{ id }}" tests="1" failures="0" errors="0" skipped="1">
  <testcase classname="{{ id }}" name="{{ outline.name }}"><skipped message="Nothing was handed in"/></testcase>
</testsuite>
{% else %}
{% set failed = each.failed(outline) %}
<testsuite name="{{ id }}" tests="{{ outline.automatic|length }}" failures="{{ failed|length }}" errors="0" skipped="0">
  {% for name, worth in outline.automatic.items() %}
  <testcase classname="{{ id }}" name="{{ name }}">
    {%- if name in failed %}<failure message="{{ each.points[name]|points }} / {{ worth|points }}">
    {%- for mistake in each.mistakes if mistake.exercise == name %}{{ mistake.name }}: {{ mistake.misunderstanding }}. {% endfor -%}
    </failure>{% endif -%}
  </testcase>
  {% endfor %}
</testsuite>
{% endif %}
{% endfor %}
</testsuites>

