"""Zhuang and Riloff (2020): is a question on Twitter rhetorical, and does the tweet before it tell?"""
