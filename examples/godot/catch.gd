# Balls fall, and a bot moves a basket under them. It wins with ten caught, and loses with three missed.
extends Node2D

const WIDTH := 640.0
const FLOOR := 480.0
const TICKS_PER_BALL := 60
const TICKS_PER_REPORT := 30

var random := RandomNumberGenerator.new()
var speed := 200.0
var tick := 0
var caught := 0
var missed := 0
var balls := []

onready var basket: Area2D = $Basket


func _ready() -> void:
	if OS.has_environment("RUNBACK_SETUP"):
		var setup: Dictionary = parse_json(OS.get_environment("RUNBACK_SETUP"))
		random.seed = hash(setup.seed)
		speed = setup.options.speed


func _physics_process(delta: float) -> void:
	if tick % TICKS_PER_BALL == 0:
		drop_ball()
	if not balls.empty():
		basket.position.x = move_toward(basket.position.x, balls[0].position.x, speed * delta)
		if balls[0].position.y > FLOOR:
			missed += 1
			remove_ball(balls[0])
	var is_over := caught >= 10 or missed >= 3
	if is_over or tick % TICKS_PER_REPORT == 0:
		report(is_over)
	if is_over:
		get_tree().quit()
	tick += 1


func on_caught(ball: Node) -> void:
	caught += 1
	remove_ball(ball)


func drop_ball() -> void:
	var ball := RigidBody2D.new()
	var shape := CollisionShape2D.new()
	shape.shape = CircleShape2D.new()
	ball.add_child(shape)
	ball.position = Vector2(random.randf() * WIDTH, 0)
	add_child(ball)
	balls.append(ball)


func remove_ball(ball: Node) -> void:
	balls.erase(ball)
	ball.queue_free()


func report(is_over: bool) -> void:
	var line := {
		"tick": tick,
		"progress": caught,
		"metrics": {"caught": caught, "missed": missed},
		"agents": [{"id": "basket", "x": basket.position.x, "y": basket.position.y, "work": caught}],
	}
	if is_over:
		line["outcome"] = "lost" if missed >= 3 else "won"
	print("@runback ", to_json(line))
