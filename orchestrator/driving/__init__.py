"""Driving a body tick by tick, with a camera: the base of the chassis and of missions."""
